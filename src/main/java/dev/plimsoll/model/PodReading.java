package dev.plimsoll.model;

import java.time.Instant;
import java.util.Optional;

/**
 * What metrics.k8s.io said of one pod.
 *
 * @param usage empty if it had no answer
 */
public record PodReading(Optional<Size> usage, Instant askedAt) {}
