/** Node metrics from Prometheus, metrics.k8s.io and the custom metrics API, as readings that expire. */
@NullMarked
package dev.plimsoll.telemetry;

import org.jspecify.annotations.NullMarked;
