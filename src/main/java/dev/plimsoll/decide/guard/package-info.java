/** Decides which pods a DeletionGuard holds, for how long, and when Plimsoll repeats a deletion. */
@NullMarked
package dev.plimsoll.decide.guard;

import org.jspecify.annotations.NullMarked;
