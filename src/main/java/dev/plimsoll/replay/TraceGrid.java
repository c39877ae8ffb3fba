package dev.plimsoll.replay;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.simulate.Trace;
import dev.plimsoll.simulate.WorkloadTrace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Puts a trace's rows on an even grid of time, whose step is the usual distance between a workload's rows. */
final class TraceGrid {
    static final int MOST_ROWS = 20_000_000;
    static final int MOST_PODS = 50_000;

    private static final int FEWEST_INTERVALS = 8;
    private static final int MOST_INTERVALS = 200_000;
    private static final Duration LONGEST_STEP = Duration.ofHours(4);

    private TraceGrid() {}

    /** It empties {@code recorded} as it goes, which halves the memory needed. Timestamps count from minute 0. */
    static Trace of(SortedMap<String, WorkloadRows> recorded, boolean timestamps, String source) {
        Collection<WorkloadRows> all = recorded.values();
        Duration step = step(all, source);
        double minutes = step.toSeconds() / 60.0;
        double first = all.stream().mapToDouble(WorkloadRows::firstMinute).min().orElseThrow();
        double last = all.stream().mapToDouble(WorkloadRows::lastMinute).max().orElseThrow();
        long intervals = Math.round((last - first) / minutes) + 1;
        double cells = all.stream()
                .mapToDouble(rows -> (rows.lastMinute() - rows.firstMinute()) / minutes)
                .sum();
        long pods = all.stream().mapToLong(WorkloadRows::mostReplicas).sum();
        require(
                intervals >= FEWEST_INTERVALS,
                source + ": it spans " + intervals + " intervals, and a replay needs " + FEWEST_INTERVALS);
        require(
                intervals <= MOST_INTERVALS && cells <= MOST_ROWS,
                source + ": minutes " + (long) first + " to " + (long) last
                        + " are too long a span at this step; export fewer days or a longer step");
        require(
                pods <= MOST_PODS,
                source + ": its workloads have up to " + pods + " pods, and a replay takes " + MOST_PODS
                        + "; replay one pool at a time");
        List<WorkloadTrace> workloads = new ArrayList<>();
        while (!recorded.isEmpty()) {
            String name = recorded.firstKey();
            workloads.add(requireNonNull(recorded.remove(name)).onGrid(name, first, minutes));
        }
        return new Trace(List.copyOf(workloads), (int) intervals, step, timestamps ? 0 : first);
    }

    private static Duration step(Collection<WorkloadRows> all, String source) {
        SortedMap<Long, Long> counts = new TreeMap<>();
        all.forEach(rows -> rows.countSteps(counts));
        require(!counts.isEmpty(), source + ": no workload has rows from two different minutes");
        // Rows that are repeated are no distance apart.
        if (counts.size() > 1) {
            counts.remove(0L);
        }
        long untilMedian = counts.values().stream().mapToLong(count -> count).sum() / 2;
        long seconds = 0;
        for (Map.Entry<Long, Long> entry : counts.entrySet()) {
            seconds = untilMedian >= 0 ? entry.getKey() : seconds;
            untilMedian -= entry.getValue();
        }
        require(
                seconds >= 1 && seconds <= LONGEST_STEP.toSeconds(),
                source + ": rows are " + seconds
                        + " seconds apart, and must be from a second to four hours apart; is the minute column in minutes?");
        return Duration.ofSeconds(seconds);
    }
}
