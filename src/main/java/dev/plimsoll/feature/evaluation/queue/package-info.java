/** Decides when each policy is evaluated, so that neither a burst of changes nor a slow policy holds up the others. */
@NullMarked
package dev.plimsoll.feature.evaluation.queue;

import org.jspecify.annotations.NullMarked;
