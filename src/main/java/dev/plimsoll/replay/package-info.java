/** Runs overcommit policies over recorded use, on a simulated pool. */
@NullMarked
package dev.plimsoll.replay;

import org.jspecify.annotations.NullMarked;
