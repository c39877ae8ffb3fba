/** Writes each policy's report, finalizer and Events, and copies reports to a management cluster. */
@NullMarked
package dev.plimsoll.feature.evaluation.report;

import org.jspecify.annotations.NullMarked;
