/** The one shape of a decision: a snapshot, a config and a state go in, and actions with reasons come out. */
@NullMarked
package dev.plimsoll.decide;

import org.jspecify.annotations.NullMarked;
