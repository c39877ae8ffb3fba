/** Watches the objects that policies select, with evaluation's own rights and within its memory. */
@NullMarked
package dev.plimsoll.feature.evaluation.watch;

import org.jspecify.annotations.NullMarked;
