package dev.plimsoll.decide.placement;

import java.util.List;

/** A mark, and the nodes that earn it for one reason. */
public record DesiredMark(NodeMark mark, Finding finding) {
    /** The mark for every node that violates the strategy. */
    public static List<DesiredMark> forViolating(NodeMark mark, Strategy strategy, Readings readings) {
        return readings.violations(strategy, strategy.describe()).stream()
                .map(finding -> new DesiredMark(mark, finding))
                .toList();
    }
}
