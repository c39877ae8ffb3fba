/** Runs Sveltos's Classifiers, HealthChecks and EventSources against the cluster, and publishes their reports. */
@NullMarked
package dev.plimsoll.evaluation;

import org.jspecify.annotations.NullMarked;
