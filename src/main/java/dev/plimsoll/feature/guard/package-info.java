/** Delays deleting or evicting a pod that says it still has work. */
@NullMarked
package dev.plimsoll.feature.guard;

import org.jspecify.annotations.NullMarked;
