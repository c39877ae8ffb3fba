package dev.plimsoll.placement;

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

    /** As in a filter's reason: {@code node_cpu_percent > 80}. */
    public String describe() {
        return metric + " " + operator.symbol() + " " + target;
    }
}
