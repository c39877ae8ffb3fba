package dev.plimsoll.simulate;

import java.time.Duration;
import java.util.List;

/**
 * How one interval went, or several together.
 *
 * @param intervals how many were recorded; the other counts are sums over them
 * @param cpuOverloaded and {@code memoryOverloaded}: nodes whose pods wanted more than the real size
 * @param cpuWanted in millicores, as is {@code cpuUnserved}, which is what overloaded nodes and Pending pods went without
 */
public record IntervalScore(
        int intervals,
        long nodes,
        int peakNodes,
        long cpuOverloaded,
        long memoryOverloaded,
        double cpuWanted,
        double cpuUnserved,
        long pods,
        long moves) {
    public static final IntervalScore NOT_RECORDED = new IntervalScore(0, 0, 0, 0, 0, 0, 0, 0, 0);

    public static IntervalScore sum(List<IntervalScore> scores) {
        return scores.stream().reduce(NOT_RECORDED, IntervalScore::plus);
    }

    IntervalScore plus(IntervalScore other) {
        return new IntervalScore(
                intervals + other.intervals,
                nodes + other.nodes,
                Math.max(peakNodes, other.peakNodes),
                cpuOverloaded + other.cpuOverloaded,
                memoryOverloaded + other.memoryOverloaded,
                cpuWanted + other.cpuWanted,
                cpuUnserved + other.cpuUnserved,
                pods + other.pods,
                moves + other.moves);
    }

    IntervalScore withMoves(long count) {
        return new IntervalScore(
                intervals, nodes, peakNodes, cpuOverloaded, memoryOverloaded, cpuWanted, cpuUnserved, pods, count);
    }

    public double meanNodes() {
        return ratio(nodes, intervals);
    }

    public double cpuOverloadPercent() {
        return 100 * ratio(cpuOverloaded, nodes);
    }

    public double memoryOverloadPercent() {
        return 100 * ratio(memoryOverloaded, nodes);
    }

    public double unservedCpuPercent() {
        return cpuWanted == 0 ? 0 : 100 * cpuUnserved / cpuWanted;
    }

    public double movesPerPodDay(Duration step) {
        return ratio(moves, pods) * Duration.ofDays(1).toMillis() / step.toMillis();
    }

    private static double ratio(long part, long whole) {
        return whole == 0 ? 0 : (double) part / whole;
    }
}
