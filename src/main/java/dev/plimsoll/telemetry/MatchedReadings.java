package dev.plimsoll.telemetry;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.model.text.Quantities;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * A source's series sorted into readings by node.
 *
 * @param notes one for each kind of series that had to be left out
 * @param warnings those of the notes that are about values which a node cannot have had
 */
record MatchedReadings(Map<String, Reading> readings, List<String> notes, List<String> warnings) {
    /** A reading dated further ahead than clocks plausibly drift would never expire. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(30);

    /** Generous, because a hot node whose reading is discarded looks like one with no load. */
    private static final double MOST_PERCENT_OF_CAPACITY = 200;

    static MatchedReadings of(
            String metric, List<Sample> samples, NodeDirectory directory, boolean lastSeriesWins, Instant now) {
        Map<String, Reading> readings = new HashMap<>();
        Set<String> seen = new HashSet<>();
        SortedSet<String> unmatched = new TreeSet<>();
        SortedSet<String> several = new TreeSet<>();
        SortedSet<String> notNumbers = new TreeSet<>();
        SortedSet<String> impossible = new TreeSet<>();
        SortedSet<String> future = new TreeSet<>();
        for (Sample sample : samples) {
            NodeInfo found = directory.find(sample.subject()).orElse(null);
            if (found == null) {
                unmatched.add(sample.subject().isEmpty() ? "(no node label)" : sample.subject());
                continue;
            }
            String node = found.name();
            if (!seen.add(node)) {
                several.add(node);
            }
            Instant takenAt = requireNonNullElse(sample.takenAt(), now);
            if (sample.value() == null) {
                notNumbers.add(node);
            } else if (!possible(metric, found, sample.value())) {
                impossible.add(node);
            } else if (takenAt.isAfter(now.plus(CLOCK_SKEW))) {
                future.add(node);
            } else {
                readings.put(node, new Reading(sample.value(), takenAt, sample.takenAt() != null));
            }
        }
        if (!lastSeriesWins) {
            readings.keySet().removeAll(several);
        }
        List<String> notes = new ArrayList<>();
        note(notes, "series that match no node", unmatched);
        note(
                notes,
                "nodes with several series, of which " + (lastSeriesWins ? "the last" : "none") + " counts",
                several);
        List<String> warnings = new ArrayList<>();
        note(warnings, "discarded readings that are not a finite number", notNumbers);
        note(warnings, "discarded readings that the node cannot have had", impossible);
        note(warnings, "discarded readings that are dated in the future", future);
        notes.addAll(warnings);
        return new MatchedReadings(readings, List.copyOf(notes), List.copyOf(warnings));
    }

    /** The two percentages mean the same whichever source gives them. */
    private static boolean possible(String metric, NodeInfo node, BigDecimal value) {
        return switch (metric) {
            case Metric.CPU_PERCENT ->
                percentage(
                        value,
                        Quantities.millis(node.capacity().get("cpu")),
                        node.advertised().cpuMillis());
            case Metric.MEMORY_PERCENT ->
                percentage(
                        value,
                        Quantities.units(node.capacity().get("memory")),
                        node.advertised().memoryBytes());
            default -> Double.isFinite(value.doubleValue());
        };
    }

    /** Use is in percent of allocatable, and includes what is reserved. Overcommit scales both sizes alike. */
    private static boolean percentage(BigDecimal value, long capacity, long allocatable) {
        double withReserved = allocatable > 0 ? Math.max(1, (double) capacity / allocatable) : 1;
        return value.signum() >= 0 && value.doubleValue() <= MOST_PERCENT_OF_CAPACITY * withReserved;
    }

    private static void note(List<String> notes, String what, SortedSet<String> names) {
        if (!names.isEmpty()) {
            notes.add(what + ": " + Names.few(names));
        }
    }
}
