/** Decides what each node of an overcommitted pool advertises, and in which order nodes step down. */
@NullMarked
package dev.plimsoll.decide.overcommit;

import org.jspecify.annotations.NullMarked;
