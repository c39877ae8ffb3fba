package dev.plimsoll.replay;

import com.google.common.base.Strings;
import dev.plimsoll.model.text.Durations;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a replay found. */
@RegisterForReflection
public record ReplayReport(Scenario scenario, Span trace, List<Policy> policies) {

    /** {@code warmUpIntervals} are simulated but not counted. */
    @RegisterForReflection
    public record Span(int workloads, int intervals, double intervalMinutes, int warmUpIntervals) {}

    /**
     * One policy's figures, averaged over nodes and intervals.
     *
     * @param ratio if it is fixed
     * @param density admitted requests over real capacity
     * @param overloadPercent node-intervals in which use exceeds the real size
     */
    @RegisterForReflection
    public record Policy(
            String name,
            @Nullable BigDecimal ratio,
            double density,
            double overloadPercent,
            double usePercent,
            double changesPerNodeHour) {}

    /** Two sentences on what was run. */
    String setting() {
        return String.format(
                Locale.ROOT,
                "%s of %d workloads, %d intervals of %s (the first %d warm up), on %d nodes with seed %d.\n"
                        + "Target %d %% (katalyst: %d %%), ratio at most %s, overload budget %s %%.",
                scenario.resource(),
                trace.workloads,
                trace.intervals,
                Durations.format(Duration.ofMillis(Math.round(trace.intervalMinutes * 60_000))),
                trace.warmUpIntervals,
                scenario.nodes(),
                scenario.seed(),
                scenario.target(),
                scenario.katalystTarget(),
                scenario.maxRatio().toPlainString(),
                BigDecimal.valueOf(scenario.overloadBudget())
                        .stripTrailingZeros()
                        .toPlainString());
    }

    /** The heading, and a row for each policy. */
    List<List<String>> cells() {
        double baseline = policies.stream()
                .filter(policy -> policy.name.equals(Replay.BEST_STATIC))
                .findFirst()
                .orElseThrow()
                .density;
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of(
                "POLICY", "RATIO", "DENSITY", "VS BEST-STATIC", "OVERLOAD", "MEAN USE", "CHANGES/NODE/HOUR", "BUDGET"));
        for (Policy policy : policies) {
            rows.add(List.of(
                    policy.name,
                    policy.ratio == null ? "varies" : policy.ratio.toPlainString(),
                    String.format(Locale.ROOT, "%.2f", policy.density),
                    baseline > 0 ? String.format(Locale.ROOT, "%.2fx", policy.density / baseline) : "-",
                    String.format(Locale.ROOT, "%.3f %%", policy.overloadPercent),
                    String.format(Locale.ROOT, "%.1f %%", policy.usePercent),
                    String.format(Locale.ROOT, "%.1f", policy.changesPerNodeHour),
                    policy.overloadPercent <= scenario.overloadBudget() ? "kept" : "exceeded"));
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
