package dev.plimsoll.decide.consolidation;

import java.time.Duration;
import java.time.Instant;

/**
 * Keeps consolidation from undoing the autoscaler's work every day. Bringing a pool to fewer nodes than it has had all
 * week is free. Bringing it back to a size that it has had before is paid for in moves, which are earned over time.
 *
 * @param moves earned and not yet spent; below zero after a large node
 * @param fewestNodes the week's low, which was last seen at {@code fewestAt}
 */
public record MoveBudget(double moves, Instant countedAt, int fewestNodes, Instant fewestAt) {
    static final MoveBudget UNUSED = new MoveBudget(0, Instant.MAX, Integer.MAX_VALUE, Instant.EPOCH);

    /** A pod is moved for this once in about two weeks, far less often than rollouts restart it. */
    private static final double MOVES_PER_POD_DAY = 0.07;

    private static final double DAYS_SAVED_UP = 1;
    private static final Duration WEEK = Duration.ofDays(7);

    MoveBudget at(Instant now, int nodes, int pods) {
        double days = now.isAfter(countedAt)
                ? (double) Duration.between(countedAt, now).toSeconds()
                        / Duration.ofDays(1).toSeconds()
                : 0;
        double daily = MOVES_PER_POD_DAY * pods;
        double earned = Math.min(moves + days * daily, DAYS_SAVED_UP * daily);
        boolean low = nodes <= fewestNodes || fewestAt.plus(WEEK).isBefore(now);
        return new MoveBudget(earned, now, low ? nodes : fewestNodes, low ? now : fewestAt);
    }

    boolean overdrawn() {
        return moves < 0;
    }

    MoveBudget spending(int spent) {
        return new MoveBudget(moves - spent, countedAt, fewestNodes, fewestAt);
    }
}
