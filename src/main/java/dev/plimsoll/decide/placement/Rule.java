package dev.plimsoll.decide.placement;

import dev.plimsoll.api.Operator;
import java.math.BigDecimal;
import java.util.List;

/** One comparison. Only {@code labeling} reads the labels, which are as the user wrote them. */
public record Rule(String metric, Operator operator, long target, List<String> labels) {
    public Rule(String metric, Operator operator, long target) {
        this(metric, operator, target, List.of());
    }

    public boolean holds(BigDecimal value) {
        return operator.accepts(value.compareTo(BigDecimal.valueOf(target)));
    }

    /** How far the value is beyond the target, as a share of that. */
    double excess(double value) {
        double share = (value - (double) target) / Math.max(1, Math.abs((double) target));
        return switch (operator) {
            case GREATER_THAN -> share;
            case LESS_THAN -> -share;
            case EQUALS -> -Math.abs(share);
        };
    }

    /** As in a filter's reason: {@code node_cpu_percent > 80}. */
    public String describe() {
        return metric + " " + operator.symbol() + " " + target;
    }
}
