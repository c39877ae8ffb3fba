package dev.plimsoll.replay;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One policy's sums over the pool, for each interval. The figures leave out the warm-up, in which the pool fills. */
final class Tally {
    private static final Duration LONGEST_WARM_UP = Duration.ofHours(3);

    private final Trace trace;
    private final int nodes;
    private final double[] requested;
    private final double[] used;
    private final double[] overloaded;
    private final double[] changed;

    Tally(Trace trace, int nodes) {
        this.trace = trace;
        this.nodes = nodes;
        requested = new double[trace.intervals()];
        used = new double[trace.intervals()];
        overloaded = new double[trace.intervals()];
        changed = new double[trace.intervals()];
    }

    static int warmUp(Trace trace) {
        return (int) Math.min(trace.intervals() / 4, LONGEST_WARM_UP.dividedBy(trace.step()));
    }

    /** One node's interval, in shares of its real size. */
    void add(int interval, double requests, double use, boolean ratioChanged) {
        requested[interval] += requests;
        used[interval] += use;
        overloaded[interval] += use > 1 ? 1 : 0;
        changed[interval] += ratioChanged ? 1 : 0;
    }

    double overloadPercent() {
        return 100 * mean(overloaded, warmUp(trace), trace.intervals());
    }

    ReplayReport.Policy report(String name, @Nullable BigDecimal ratio) {
        int from = warmUp(trace);
        int to = trace.intervals();
        double intervalsPerHour =
                (double) Duration.ofHours(1).toMillis() / trace.step().toMillis();
        return new ReplayReport.Policy(
                name,
                ratio,
                rounded(mean(requested, from, to)),
                rounded(overloadPercent()),
                rounded(100 * mean(used, from, to)),
                rounded(mean(changed, from, to) * intervalsPerHour));
    }

    double density(int from, int to) {
        return mean(requested, from, to);
    }

    double overloadPercent(int from, int to) {
        return 100 * mean(overloaded, from, to);
    }

    private double mean(double[] sums, int from, int to) {
        return Arrays.stream(sums, from, to).sum() / nodes / (to - from);
    }

    private static double rounded(double value) {
        return Math.round(value * 10_000) / 10_000.0;
    }
}
