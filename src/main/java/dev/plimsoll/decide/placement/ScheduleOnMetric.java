package dev.plimsoll.decide.placement;

import java.util.LongSummaryStatistics;

/**
 * Rates nodes by value rather than by rank, so that nearly equal nodes tie and the scheduler spreads pods over them.
 * The scale runs from zero to the largest of the candidates' values, the policy's thresholds on that metric, and 100
 * for a percentage.
 */
public final class ScheduleOnMetric implements StrategyType.Scoring {
    @Override
    public String name() {
        return "scheduleonmetric";
    }

    @Override
    public double[] rate(Strategy strategy, PlacementPolicy policy, Readings readings, int[] rows) {
        Rule rule = strategy.rules().get(0);
        double[] values = readings.expected(rule.metric(), rows);
        LongSummaryStatistics thresholds = policy.strategies().stream()
                .filter(other -> !(other.type() instanceof StrategyType.Scoring))
                .flatMap(other -> other.rules().stream())
                .filter(other -> other.metric().equals(rule.metric()))
                .mapToLong(Rule::target)
                .summaryStatistics();
        double low = (double) Math.min(0, thresholds.getMin());
        double high =
                (double) Math.max(readings.metric(rule.metric()).perPod().percentage() ? 100 : 0, thresholds.getMax());
        for (double value : values) {
            // NaN fails both comparisons.
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        for (int i = 0; i < values.length; i++) {
            if (!Double.isNaN(values[i])) {
                double position = high > low ? (values[i] - low) / (high - low) : 0.5;
                values[i] = switch (rule.operator()) {
                    case GREATER_THAN -> position;
                    case LESS_THAN -> 1 - position;
                    case EQUALS -> 0.5;
                };
            }
        }
        return values;
    }
}
