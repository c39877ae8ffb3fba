package dev.plimsoll.decide.placement;

import java.util.List;

/** A label or the taint, and the nodes that should have it for one reason. */
public record DesiredMark(NodeMark mark, Finding finding) {
    /** The mark for every node that violates the strategy. */
    public static List<DesiredMark> forViolating(NodeMark mark, Strategy strategy, Readings readings) {
        return readings.violations(strategy, strategy.describe()).stream()
                .map(finding -> new DesiredMark(mark, finding))
                .toList();
    }
}
