/** Metrics that MetricSources define as Prometheus queries. */
@NullMarked
package dev.plimsoll.telemetry.prometheus;

import org.jspecify.annotations.NullMarked;
