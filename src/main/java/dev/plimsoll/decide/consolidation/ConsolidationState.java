package dev.plimsoll.decide.consolidation;

import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.decide.packing.PoolMoves;
import java.time.Instant;
import java.util.Map;

/**
 * What consolidation leaves for its next pass.
 *
 * @param drains the nodes that are being emptied, by name
 * @param notBefore when the next node may be looked for
 * @param nodes how many the pool had, those being emptied aside
 * @param tried how many candidates have failed since one was last found
 */
public record ConsolidationState(
        Map<String, Drain> drains,
        EvictionHistory history,
        Instant notBefore,
        int nodes,
        int tried,
        MoveBudget budget) {
    public static final ConsolidationState EMPTY = new ConsolidationState(
            Map.of(), EvictionHistory.EMPTY, Instant.MIN, Integer.MAX_VALUE, 0, MoveBudget.UNUSED);

    /** Whether a pass may do something before the next reading. */
    public boolean waiting(Instant now) {
        return !drains.isEmpty() || PoolMoves.underWay(history) || (!notBefore.isAfter(now) && !budget.overdrawn());
    }

    /**
     * One node that is being emptied.
     *
     * @param movedAt when it began, or last lost a pod
     * @param pods how many had to leave it when it began
     * @param paid whether its moves come out of the budget, even if it ends well
     */
    public record Drain(Instant movedAt, int pods, boolean paid) {}
}
