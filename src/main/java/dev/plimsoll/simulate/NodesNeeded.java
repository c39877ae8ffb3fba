package dev.plimsoll.simulate;

import dev.plimsoll.decide.ResizePod;
import dev.plimsoll.decide.consolidation.DrainBlocker;
import dev.plimsoll.decide.consolidation.DrainPlan;
import dev.plimsoll.decide.consolidation.DrainPlanner;
import dev.plimsoll.decide.consolidation.SummedWeeks;
import dev.plimsoll.decide.eviction.EvictionPlanner;
import dev.plimsoll.decide.eviction.Workloads;
import dev.plimsoll.decide.packing.PackingConfig;
import dev.plimsoll.decide.sizing.SizingDecider;
import dev.plimsoll.decide.sizing.SizingState;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;

/**
 * What a pool would come to under a packing policy: its pods sized, and one node after another emptied by consolidation's
 * own plan, with no waits.
 *
 * @param packed the cluster as it would then be
 * @param resizes of the pods as they are now
 * @param kept the pool's nodes that remain, by name
 * @param blockers why each of them does
 */
public record NodesNeeded(
        ClusterSnapshot packed, List<ResizePod> resizes, List<NodeInfo> kept, Map<String, DrainBlocker> blockers) {

    /** {@code nodesTried} hears how many nodes have been tried so far. */
    public static NodesNeeded of(ClusterSnapshot present, PackingConfig config, IntConsumer nodesTried) {
        SizingState sizes = SizingDecider.settled(present, config);
        List<ResizePod> resizes = config.nodes(present).stream()
                .flatMap(node -> present.podsOn(node.name()).stream())
                .flatMap(pod -> sizes.resize(present.history(), config, pod).stream())
                .toList();
        ClusterSnapshot cluster = present;
        for (ResizePod resize : resizes) {
            cluster = cluster.with(resize.applied());
        }
        SummedWeeks weeks = new SummedWeeks(cluster);
        // Who owns and serves what does not change as pods move.
        EvictionPlanner evictions = new EvictionPlanner(cluster, Workloads.of(cluster), config.gate(), Map.of());
        DrainPlanner planner = new DrainPlanner(cluster, config, weeks, evictions);
        Map<String, DrainBlocker> blockers = new TreeMap<>();
        List<NodeInfo> candidates = planner.candidates();
        for (int tried = 1; !candidates.isEmpty(); tried++) {
            NodeInfo node = candidates.get(0);
            DrainPlan plan = planner.plan(node);
            if (plan.blocker().isPresent()) {
                blockers.put(node.name(), plan.blocker().get());
            } else {
                cluster = without(cluster, node, plan);
                planner = planner.after(plan, cluster);
            }
            candidates = planner.candidates().stream()
                    .filter(other -> !blockers.containsKey(other.name()))
                    .toList();
            nodesTried.accept(tried);
        }
        List<NodeInfo> kept = config.nodes(cluster);
        kept.forEach(node -> blockers.putIfAbsent(
                node.name(), new DrainBlocker(DrainBlocker.Limit.UNMOVABLE, "it is not Ready, or is being emptied")));
        return new NodesNeeded(cluster, resizes, List.copyOf(kept), Collections.unmodifiableMap(blockers));
    }

    private static ClusterSnapshot without(ClusterSnapshot cluster, NodeInfo node, DrainPlan plan) {
        ClusterSnapshot next = cluster;
        for (DrainPlan.Placement move : plan.moves()) {
            next = next.with(SimulatedObjects.bound(
                    move.pod(), move.node().name(), move.pod().scheduledAt()));
        }
        for (PodInfo pod : next.podsOn(node.name())) {
            next = next.without(pod);
        }
        return next.withNodes(next.nodes().with(node.name(), null));
    }
}
