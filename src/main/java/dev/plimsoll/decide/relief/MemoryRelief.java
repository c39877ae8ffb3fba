package dev.plimsoll.decide.relief;

import dev.plimsoll.api.Move;
import dev.plimsoll.api.Operator;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.placement.Rule;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Relieves nodes that advertise more memory than they have, before the kubelet does. There no pod need be over its
 * request, so the kubelet would start with the largest, which is often a Guaranteed one.
 *
 * @param percent of a node's real allocatable memory, above which it is relieved; 0 for never
 */
public record MemoryRelief(int percent, int maxPerMinute) {
    /** No Rebalancer can have this name. */
    public static final String NAME = "system:memory-relief";

    /** How far below the threshold a node must fall before it takes pods again, in percent. */
    private static final int MARGIN = 5;

    public boolean watches(NodeInfo node) {
        return percent > 0 && node.advertised().memoryBytes() > node.real().memoryBytes();
    }

    ReliefRules rules(ClusterSnapshot cluster) {
        // However many nodes are short of memory, a pod that fits elsewhere is better off there.
        return new ReliefRules(
                NAME,
                NAME,
                new Threshold(List.of(new Rule(Metric.MEMORY_PERCENT, Operator.GREATER_THAN, percent)), false),
                Optional.empty(),
                Duration.ZERO,
                maxPerMinute,
                100,
                this::watches,
                pod -> cluster.node(pod.nodeName()).filter(this::watches).isPresent(),
                true);
    }

    /** The taint keeps new pods off the node, and so is also what lets an eviction go ahead. */
    List<SetTaint> taints(ClusterSnapshot cluster, Relief relief) {
        List<SetTaint> changes = new ArrayList<>();
        for (NodeInfo node : cluster.nodes().values()) {
            boolean wanted = relief.hot().contains(node.name());
            if (NodeTaint.LOW_MEMORY.isOn(node)) {
                wanted = wanted || keepsTaint(cluster, relief, node);
            }
            if (!NodeTaint.LOW_MEMORY.isAsWanted(node, wanted)) {
                String why = wanted ? "it is running out of real memory" : "it has memory again";
                changes.add(new SetTaint(node, NodeTaint.LOW_MEMORY, wanted, why));
            }
        }
        return changes;
    }

    /** Until every replacement has a place, and the node some room. A node whose reading has expired is let go. */
    private boolean keepsTaint(ClusterSnapshot cluster, Relief relief, NodeInfo node) {
        Metric metric = cluster.metric(Metric.MEMORY_PERCENT);
        boolean replacing = relief.history().moves().stream()
                .anyMatch(move -> move.node().equals(node.name()) && move.result() == Move.Result.MOVING);
        return replacing
                || (watches(node)
                        && metric.fresh(node.name(), cluster.now())
                                .map(reading -> reading.approximate() > percent - MARGIN)
                                .orElse(metric.phase() != Metric.Phase.KNOWN));
    }
}
