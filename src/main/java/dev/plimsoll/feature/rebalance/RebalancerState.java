package dev.plimsoll.feature.rebalance;

import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * One Rebalancer, or memory relief, with what is remembered of it.
 *
 * @param stored the object that holds its status
 */
record RebalancerState(ReliefRules rules, ObjectNode stored, HotNodes hot, EvictionHistory history) {
    /** From the stored status and the last pass's hot nodes, with these readings taken in and the moves followed up. */
    static RebalancerState of(
            ReliefRules rules, ObjectNode stored, HotNodes last, Snapshot cluster, MoveTracker tracker) {
        HotNodes hot = rules.descheduleStrategy()
                .map(strategy -> last.next(
                        strategy,
                        cluster.measured(),
                        rules.watches(),
                        cluster.hold().isPresent()))
                .orElse(HotNodes.NONE);
        EvictionHistory history = tracker.read(stored.path("status"));
        return new RebalancerState(
                rules,
                stored,
                hot,
                cluster.blind() ? history : tracker.advance(history, cluster.workloads(), hot, cluster.measured()));
    }
}
