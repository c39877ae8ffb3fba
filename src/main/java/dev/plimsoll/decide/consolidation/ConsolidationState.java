package dev.plimsoll.decide.consolidation;

import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.decide.eviction.Workloads;
import dev.plimsoll.decide.packing.PoolMoves;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What consolidation leaves for its next pass.
 *
 * @param drains the nodes that are being emptied, by name
 * @param notBefore when the next node may be looked for
 * @param nodes how many the pool had, those being emptied aside
 * @param tried how many candidates have failed since one was last found
 * @param undone how many drains in a row were given up
 * @param next the node for which a gap has been made, if any
 * @param workloads as last indexed, which only saves time
 */
public record ConsolidationState(
        Map<String, Drain> drains,
        EvictionHistory history,
        Instant notBefore,
        int nodes,
        int tried,
        int undone,
        String next,
        MoveBudget budget,
        Workloads workloads) {
    public static final ConsolidationState EMPTY = new ConsolidationState(
            Map.of(),
            EvictionHistory.EMPTY,
            Instant.MIN,
            Integer.MAX_VALUE,
            0,
            0,
            "",
            MoveBudget.UNUSED,
            Workloads.NONE);

    /** With moves that relief has made. Packing tightly caused them, so they come out of the same budget. */
    public ConsolidationState after(int moves) {
        return new ConsolidationState(
                drains, history, notBefore, nodes, tried, undone, next, budget.spending(moves), workloads);
    }

    /** Whether a pass may do something before the next reading. */
    public boolean waiting(Instant now) {
        return !drains.isEmpty() || PoolMoves.underWay(history) || !notBefore.isAfter(now);
    }

    /**
     * One node that is being emptied.
     *
     * @param movedAt when it began, or last lost a pod
     * @param pods how many had to leave it when it began
     * @param paid whether its moves come out of the budget
     * @param only if the node is just to have a gap made on it, the UIDs of the pods that leave
     */
    public record Drain(Instant movedAt, int pods, boolean paid, Set<String> only) {
        Drain moved(Instant now) {
            return new Drain(now, pods, paid, only);
        }

        /** Those that have yet to leave. */
        List<PodInfo> left(ClusterSnapshot cluster, NodeInfo node) {
            return DrainPlanner.leaving(cluster, node).stream()
                    .filter(pod -> only.isEmpty() || only.contains(pod.uid()))
                    .toList();
        }
    }
}
