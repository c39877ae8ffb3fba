package dev.plimsoll.telemetry;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.cluster.Names;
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

/** A source's series sorted into readings by node, with a note for each kind of series that had to be left out. */
record Matched(Map<String, Reading> readings, List<String> notes) {
    /** A reading dated further ahead than clocks plausibly drift would never expire. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(30);

    static Matched of(List<Sample> samples, NodeDirectory directory, boolean lastSeriesWins, Instant now) {
        Map<String, Reading> readings = new HashMap<>();
        Set<String> seen = new HashSet<>();
        SortedSet<String> unmatched = new TreeSet<>();
        SortedSet<String> several = new TreeSet<>();
        SortedSet<String> notNumbers = new TreeSet<>();
        SortedSet<String> future = new TreeSet<>();
        for (Sample sample : samples) {
            String node = directory.find(sample.subject()).orElse(null);
            if (node == null) {
                unmatched.add(sample.subject().isEmpty() ? "(no node label)" : sample.subject());
                continue;
            }
            if (!seen.add(node)) {
                several.add(node);
            }
            Instant takenAt = requireNonNullElse(sample.takenAt(), now);
            if (sample.value() == null) {
                notNumbers.add(node);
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
        note(notes, "nodes whose value is not a finite number", notNumbers);
        note(notes, "nodes whose sample is dated in the future", future);
        return new Matched(readings, List.copyOf(notes));
    }

    private static void note(List<String> notes, String what, SortedSet<String> names) {
        if (!names.isEmpty()) {
            notes.add(what + ": " + Names.few(names));
        }
    }
}
