/** Which node of a pool to empty, and how fast. */
@NullMarked
package dev.plimsoll.decide.consolidation;

import org.jspecify.annotations.NullMarked;
