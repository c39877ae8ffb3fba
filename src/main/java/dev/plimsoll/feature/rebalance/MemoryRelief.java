package dev.plimsoll.feature.rebalance;

import dev.plimsoll.api.Move;
import dev.plimsoll.api.Operator;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.placement.Deschedule;
import dev.plimsoll.decide.placement.Rule;
import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.taint.TaintPatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Relieves nodes that advertise more memory than they have, before the kubelet does. There no pod need be over its
 * request, so the kubelet would start with the largest, which is often a Guaranteed one. Pure.
 *
 * @param percent of a node's real allocatable memory, above which it is relieved; 0 for never
 */
record MemoryRelief(int percent, int maxPerMinute) {
    /** No Rebalancer can have this name. */
    static final String NAME = "system:memory-relief";

    /** How far below the threshold a node must fall before it takes pods again, in percent. */
    private static final int MARGIN = 5;

    static ObjectRef statusObject(String namespace) {
        return ResourceType.CONFIG_MAP.named(namespace, "plimsoll-memory-relief");
    }

    boolean watches(NodeInfo node) {
        return percent > 0 && node.advertised().memoryBytes() > node.real().memoryBytes();
    }

    ReliefRules rules(Map<String, NodeInfo> nodes) {
        Predicate<String> watched = name -> nodes.containsKey(name) && watches(nodes.get(name));
        Strategy strategy = new Strategy(
                new Deschedule(),
                new TasPolicyId("", NAME),
                List.of(new Rule(Metric.MEMORY_PERCENT, Operator.GREATER_THAN, percent)),
                false,
                Duration.ZERO,
                false);
        // However many nodes are short of memory, a pod that fits elsewhere is better off there.
        return new ReliefRules(
                NAME,
                "",
                Optional.of(strategy),
                Optional.empty(),
                Duration.ZERO,
                maxPerMinute,
                100,
                watched,
                pod -> watched.test(pod.nodeName()),
                true);
    }

    /** The taint keeps new pods off the node, and so is also what lets an eviction go ahead. */
    Plan taints(Relief relief) {
        List<Step> steps = new ArrayList<>();
        for (NodeInfo node : relief.planner().cluster().nodes().values()) {
            boolean wanted = watches(node) && relief.hot().contains(node.name());
            if (NodeTaint.LOW_MEMORY.isOn(node)) {
                wanted = wanted || keepsTaint(relief, node);
            }
            if (!NodeTaint.LOW_MEMORY.isAsWanted(node, wanted)) {
                String why = wanted ? "it is running out of real memory" : "it has memory again";
                steps.add(TaintPatch.of(new SetTaint(node, NodeTaint.LOW_MEMORY, wanted, why)));
            }
        }
        return new Plan(steps);
    }

    /** Until every replacement has a place, and the node some room. A node whose reading has expired is let go. */
    private boolean keepsTaint(Relief relief, NodeInfo node) {
        Snapshot cluster = relief.planner().cluster();
        Metric metric = cluster.measured().metric(Metric.MEMORY_PERCENT);
        boolean replacing = relief.planner().history(relief).moves().stream()
                .anyMatch(move -> move.node().equals(node.name()) && move.result() == Move.Result.MOVING);
        return replacing
                || (watches(node)
                        && metric.fresh(node.name(), cluster.now())
                                .map(reading -> reading.approximate() > percent - MARGIN)
                                .orElse(metric.phase() != Metric.Phase.KNOWN));
    }
}
