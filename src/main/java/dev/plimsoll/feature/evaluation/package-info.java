/** The cluster's Classifiers, HealthChecks and EventSources, and what each says now, for other features and for files. */
@NullMarked
package dev.plimsoll.feature.evaluation;

import org.jspecify.annotations.NullMarked;
