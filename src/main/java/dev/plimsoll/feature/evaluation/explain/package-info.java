/** What the console and {@code explain} say of evaluation. */
@NullMarked
package dev.plimsoll.feature.evaluation.explain;

import org.jspecify.annotations.NullMarked;
