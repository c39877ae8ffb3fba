/** The stream of what Plimsoll decided, and the Events that are made from it. */
@NullMarked
package dev.plimsoll.decisions;

import org.jspecify.annotations.NullMarked;
