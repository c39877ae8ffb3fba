/** Decides which pods leave the nodes that stay hot or run out of real memory. */
@NullMarked
package dev.plimsoll.decide.relief;

import org.jspecify.annotations.NullMarked;
