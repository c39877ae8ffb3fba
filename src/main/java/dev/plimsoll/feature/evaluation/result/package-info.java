/** What an evaluation ends in, a result or a problem, and the reading of what a script returned. */
@NullMarked
package dev.plimsoll.feature.evaluation.result;

import org.jspecify.annotations.NullMarked;
