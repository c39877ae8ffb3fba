package dev.plimsoll.telemetry.prometheus;

import dev.plimsoll.model.history.Week;

/**
 * Some hours of one pod, as Prometheus has them. The pod may be gone.
 *
 * @param container empty for a series of the whole pod
 */
public record PodSeries(String namespace, String pod, String container, Week hours) {}
