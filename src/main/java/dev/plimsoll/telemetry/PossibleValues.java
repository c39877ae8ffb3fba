package dev.plimsoll.telemetry;

import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.text.Quantities;
import java.math.BigDecimal;

/** Which values a node can have had. The two percentages mean the same whichever source gives them. */
final class PossibleValues {
    /** Generous, because a hot node whose reading is discarded looks like one with no load. */
    private static final double MOST_PERCENT_OF_CAPACITY = 200;

    private PossibleValues() {}

    static boolean include(String metric, NodeInfo node, BigDecimal value) {
        return switch (metric) {
            case Metric.CPU_PERCENT ->
                percentage(
                        value,
                        Quantities.millis(node.capacity().get("cpu")),
                        node.advertised().cpuMillis());
            case Metric.MEMORY_PERCENT ->
                percentage(
                        value,
                        Quantities.units(node.capacity().get("memory")),
                        node.advertised().memoryBytes());
            default -> Double.isFinite(value.doubleValue());
        };
    }

    /** Use is in percent of allocatable, and includes what is reserved. Overcommit scales both sizes alike. */
    private static boolean percentage(BigDecimal value, long capacity, long allocatable) {
        double withReserved = allocatable > 0 ? Math.max(1, (double) capacity / allocatable) : 1;
        return value.signum() >= 0 && value.doubleValue() <= MOST_PERCENT_OF_CAPACITY * withReserved;
    }
}
