package dev.plimsoll.replay;

import dev.plimsoll.model.text.BadInputException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Recorded use of one resource, on an even grid of time. */
public record Trace(List<Workload> workloads, int intervals, Duration step) {
    private static final int FEWEST_INTERVALS = 8;
    private static final int MOST_INTERVALS = 200_000;
    private static final long MOST_CELLS = 50_000_000;
    private static final double MILLIS_PER_MINUTE = 60_000;

    /** One workload's use as a share of its request, from its first sample to its last. */
    static final class Workload {
        private final int first;
        private final float[] use;

        private Workload(int first, float[] use) {
            this.first = first;
            this.use = use;
        }

        int first() {
            return first;
        }

        /** The first interval in which it no longer runs. */
        int end() {
            return first + use.length;
        }

        double use(int interval) {
            return use[interval - first];
        }
    }

    /** The grid's step is the usual distance between a workload's samples. */
    static Trace of(Collection<Samples> recorded, String source) {
        double[] gaps =
                recorded.stream().flatMapToDouble(Samples::gaps).sorted().toArray();
        if (gaps.length == 0) {
            throw new BadInputException(source + ": no workload has samples from two different minutes");
        }
        double step = gaps[gaps.length / 2];
        double first = recorded.stream().mapToDouble(Samples::firstMinute).min().orElseThrow();
        double last = recorded.stream().mapToDouble(Samples::lastMinute).max().orElseThrow();
        double intervals = Math.rint((last - first) / step) + 1;
        double cells = recorded.stream()
                .mapToDouble(samples -> (samples.lastMinute() - samples.firstMinute()) / step)
                .sum();
        if (step < 1 / 60.0 || step > Duration.ofHours(4).toMinutes()) {
            throw new BadInputException(
                    source + ": samples are " + step
                            + " minutes apart, and must be from a second to four hours apart; is the minute column in minutes?");
        }
        if (intervals < FEWEST_INTERVALS) {
            throw new BadInputException(
                    source + ": it spans " + (int) intervals + " samples, and a replay needs " + FEWEST_INTERVALS);
        }
        if (intervals > MOST_INTERVALS || cells > MOST_CELLS) {
            throw new BadInputException(source + ": minutes " + (long) first + " to " + (long) last
                    + " are too long a span at this step; export fewer days or a longer step");
        }
        List<Workload> workloads =
                recorded.stream().map(samples -> onGrid(samples, first, step)).toList();
        return new Trace(workloads, (int) intervals, Duration.ofMillis(Math.round(step * MILLIS_PER_MINUTE)));
    }

    /** Of several samples in an interval the highest counts, and a gap repeats the one before: neither flatters. */
    private static Workload onGrid(Samples samples, double origin, double step) {
        int first = (int) Math.rint((samples.firstMinute() - origin) / step);
        float[] use = new float[(int) Math.rint((samples.lastMinute() - origin) / step) - first + 1];
        Arrays.fill(use, -1);
        samples.forEach((minute, percent) -> {
            int cell = (int) Math.rint((minute - origin) / step) - first;
            use[cell] = Math.max(use[cell], (float) (percent / 100));
        });
        for (int cell = 1; cell < use.length; cell++) {
            if (use[cell] < 0) {
                use[cell] = use[cell - 1];
            }
        }
        return new Workload(first, use);
    }

    /** For each interval, the workloads that a new pod can follow. */
    List<List<Workload>> running() {
        List<List<Workload>> running = new ArrayList<>();
        Set<Integer> changes = new HashSet<>();
        workloads.forEach(workload -> changes.addAll(List.of(workload.first(), workload.end())));
        List<Workload> current = List.of();
        for (int interval = 0; interval < intervals; interval++) {
            int now = interval;
            if (changes.contains(now)) {
                current = workloads.stream()
                        .filter(workload -> workload.first() <= now && now < workload.end())
                        .toList();
            }
            running.add(current);
        }
        return running;
    }
}
