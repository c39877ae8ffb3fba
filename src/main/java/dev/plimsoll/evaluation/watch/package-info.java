/** Watches the objects that policies select, with evaluation's own rights and within its memory. */
@NullMarked
package dev.plimsoll.evaluation.watch;

import org.jspecify.annotations.NullMarked;
