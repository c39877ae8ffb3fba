package dev.plimsoll.replay;

import com.google.common.base.Strings;
import dev.plimsoll.model.text.Durations;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What a replay found. */
@RegisterForReflection
public record ReplayReport(Scenario scenario, Span trace, List<PolicyFigures> policies) {
    /** {@code target} and {@code maxRatio} are for the policies that inflate nodes. */
    @RegisterForReflection
    public record Scenario(
            String nodeSize,
            String nodeMemory,
            long meanLifetimeMinutes,
            double readingLagMinutes,
            long seed,
            int target,
            BigDecimal maxRatio,
            double overloadBudget) {}

    /** {@code warmUpIntervals} are simulated but not scored, and {@code missingIntervals} have no row at all. */
    @RegisterForReflection
    public record Span(
            int workloads, int intervals, double intervalMinutes, int warmUpIntervals, int missingIntervals) {}

    /**
     * One policy's figures after the warm-up.
     *
     * @param cpuOverloadPercent and {@code memoryOverloadPercent}: node-intervals in which use exceeds the real size
     * @param unservedCpuPercent of all CPU use: what overloaded nodes and Pending pods went without
     * @param movesPerPodDay evictions
     */
    @RegisterForReflection
    public record PolicyFigures(
            String name,
            double meanNodes,
            int peakNodes,
            double cpuOverloadPercent,
            double memoryOverloadPercent,
            double unservedCpuPercent,
            double movesPerPodDay) {}

    /** Two sentences on what was run. */
    String setting() {
        return String.format(
                Locale.ROOT,
                "%d workloads, %d intervals of %s (the first %d warm up%s), on nodes of %s cores and %s with seed %d.\n"
                        + "Pods live %s on average, readings lag by %s, and the budget for CPU overload is %s %%.",
                trace.workloads,
                trace.intervals,
                time(trace.intervalMinutes),
                trace.warmUpIntervals,
                trace.missingIntervals == 0 ? "" : ", and " + trace.missingIntervals + " have no data",
                scenario.nodeSize,
                scenario.nodeMemory,
                scenario.seed,
                time((double) scenario.meanLifetimeMinutes),
                time(scenario.readingLagMinutes),
                BigDecimal.valueOf(scenario.overloadBudget).stripTrailingZeros().toPlainString());
    }

    private static String time(double minutes) {
        return Durations.format(Duration.ofSeconds(Math.round(60 * minutes)));
    }

    /** The heading, and a row for each policy. */
    List<List<String>> cells() {
        double baseline = policies.stream()
                .filter(policy -> policy.name.equals(PolicyName.REQUESTS.toString()))
                .mapToDouble(PolicyFigures::meanNodes)
                .sum();
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "POLICY",
                "MEAN NODES",
                "OF REQUESTS",
                "PEAK NODES",
                "CPU OVERLOAD",
                "MEMORY OVERLOAD",
                "UNSERVED CPU",
                "MOVES/POD/DAY",
                "BUDGET"));
        for (PolicyFigures policy : policies) {
            rows.add(List.of(
                    policy.name,
                    String.format(Locale.ROOT, "%.1f", policy.meanNodes),
                    baseline > 0 ? String.format(Locale.ROOT, "%.1f %%", 100 * policy.meanNodes / baseline) : "-",
                    String.valueOf(policy.peakNodes),
                    String.format(Locale.ROOT, "%.3f %%", policy.cpuOverloadPercent),
                    String.format(Locale.ROOT, "%.3f %%", policy.memoryOverloadPercent),
                    String.format(Locale.ROOT, "%.4f %%", policy.unservedCpuPercent),
                    String.format(Locale.ROOT, "%.3f", policy.movesPerPodDay),
                    policy.cpuOverloadPercent <= scenario.overloadBudget ? "kept" : "exceeded"));
        }
        return rows;
    }

    public String text() {
        List<List<String>> rows = cells();
        StringBuilder text = new StringBuilder(setting()).append("\n\n");
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < row.size(); column++) {
                int at = column;
                int width = rows.stream()
                        .mapToInt(other -> other.get(at).length())
                        .max()
                        .orElseThrow();
                line.append(Strings.padEnd(row.get(column), width + 3, ' '));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
