package dev.plimsoll.model;

import java.math.BigDecimal;
import java.time.Instant;

/**
 * One metric's value on one node.
 *
 * @param approximate the nearest double to the value
 * @param takenAt when it was measured if {@code dated}, else when it was fetched
 * @param dated whether its real age is known; only then may it evict a pod or raise a ratio
 */
public record Reading(BigDecimal value, double approximate, Instant takenAt, boolean dated) {
    public Reading(BigDecimal value, Instant takenAt, boolean dated) {
        this(value, value.doubleValue(), takenAt, dated);
    }
}
