package dev.plimsoll.telemetry;

import dev.plimsoll.cluster.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An immutable snapshot of what is known of one metric.
 *
 * @param source where it comes from, for people
 * @param readings by node name, expired ones included
 * @param perPod how much a newly placed pod is expected to add
 * @param problem why the last refresh gave nothing, or empty
 * @param notes what was wrong with single series
 */
public record Metric(
        String name,
        String source,
        Phase phase,
        Map<String, Reading> readings,
        Duration maxAge,
        PodEffect perPod,
        String problem,
        List<String> notes) {

    public static final String CPU_PERCENT = "node_cpu_percent";
    public static final String MEMORY_PERCENT = "node_memory_percent";

    public enum Phase {
        /** The first refresh has not ended. */
        LOADING,
        /** Nothing yet, and too soon to say that readings from before a restart would have expired. */
        SILENT,
        KNOWN
    }

    /** A metric with these readings and nothing amiss. */
    public static Metric of(String name, Map<String, Reading> readings, Duration maxAge, PodEffect perPod) {
        return new Metric(name, "given", Phase.KNOWN, readings, maxAge, perPod, "", List.of());
    }

    static Metric loading(String name, Duration maxAge) {
        return new Metric(name, "", Phase.LOADING, Map.of(), maxAge, PodEffect.NONE, "", List.of());
    }

    /** The node's reading, unless it has none or that has expired. */
    public Optional<Reading> fresh(String node, Instant now) {
        Instant oldest = oldestFresh(now);
        return Optional.ofNullable(readings.get(node))
                .filter(reading -> !reading.takenAt().isBefore(oldest));
    }

    public Instant oldestFresh(Instant now) {
        return now.minus(maxAge);
    }

    public int freshCount(Instant now) {
        Instant oldest = oldestFresh(now);
        return (int) readings.values().stream()
                .filter(reading -> !reading.takenAt().isBefore(oldest))
                .count();
    }

    /** Why nodes lack a fresh reading, in words that stay the same while the cause does. */
    public String whyMissing(Instant now) {
        boolean expired = freshCount(now) < readings.size();
        String age = "readings expired after " + Durations.format(maxAge);
        if (!problem.isEmpty()) {
            return expired ? age + "; " + problem : problem;
        }
        return expired ? age : phase == Phase.LOADING ? "not fetched yet" : source + " has no usable value for them";
    }
}
