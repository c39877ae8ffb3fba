package dev.plimsoll.feature.placement;

import java.util.List;

/** A mark, and the nodes that earn it for one reason. */
public record Earning(Mark mark, Finding finding) {
    /** The mark for every node that violates the strategy. */
    static List<Earning> forViolating(Mark mark, Strategy strategy, Readings readings) {
        return readings.violations(strategy, strategy.describe()).stream()
                .map(finding -> new Earning(mark, finding))
                .toList();
    }
}
