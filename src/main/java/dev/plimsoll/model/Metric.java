package dev.plimsoll.model;

import dev.plimsoll.model.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * An immutable snapshot of what is known of one metric.
 *
 * @param source where it comes from, for people
 * @param readings by node name, expired ones included
 * @param perPod how much a newly placed pod is expected to add
 * @param problem why the last refresh gave nothing, or empty
 * @param notes all that was wrong with the last reply, for its source's status
 * @param warnings on discarded readings and a partial reply, for the status of whatever uses the metric
 */
public record Metric(
        String name,
        String source,
        Phase phase,
        Map<String, Reading> readings,
        Duration maxAge,
        PodEffect perPod,
        String problem,
        List<String> notes,
        List<String> warnings) {

    public static final String CPU_PERCENT = "node_cpu_percent";
    public static final String MEMORY_PERCENT = "node_memory_percent";

    /** What {@link #isName} asks for, to end a message with. */
    public static final String NAME_RULE = "must be at most 253 letters, digits, - and _";

    /** Wider than the definitions' pattern, which policies stored under an early TAS never had to match. */
    private static final Pattern NAME = Pattern.compile("[-\\w][-\\w.:]{0,252}");

    public enum Phase {
        /** The first refresh has not ended. */
        LOADING,
        /** Nothing yet, and too soon to say that readings from before a restart would have expired. */
        SILENT,
        KNOWN
    }

    /** Whether the text can name a metric. It then means the same in a URL's path, a message and a log. */
    public static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    /** Whether it is one of the two percentages, which cost one request however many want them. */
    public static boolean isBuiltIn(String name) {
        return name.equals(CPU_PERCENT) || name.equals(MEMORY_PERCENT);
    }

    /** A metric with these readings and nothing amiss. */
    public static Metric of(String name, Map<String, Reading> readings, Duration maxAge, PodEffect perPod) {
        return new Metric(name, "given", Phase.KNOWN, readings, maxAge, perPod, "", List.of(), List.of());
    }

    public static Metric loading(String name, Duration maxAge) {
        return new Metric(name, "", Phase.LOADING, Map.of(), maxAge, PodEffect.NONE, "", List.of(), List.of());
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
        return warnings.isEmpty() ? cause(now) : cause(now) + "; " + String.join("; ", warnings);
    }

    private String cause(Instant now) {
        boolean expired = freshCount(now) < readings.size();
        String age = "readings expired after " + Durations.format(maxAge);
        if (!problem.isEmpty()) {
            return expired ? age + "; " + problem : problem;
        }
        return expired ? age : phase == Phase.LOADING ? "not fetched yet" : source + " has no usable value for them";
    }
}
