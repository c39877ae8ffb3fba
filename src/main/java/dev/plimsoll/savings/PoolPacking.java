package dev.plimsoll.savings;

import dev.plimsoll.decide.ResizePod;
import dev.plimsoll.decide.consolidation.DrainBlocker;
import dev.plimsoll.decide.packing.PackingConfig;
import dev.plimsoll.decide.sizing.SizingDecider;
import dev.plimsoll.decide.sizing.SizingState;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.simulate.NodesNeeded;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * A pool after its pods have been sized and its nodes emptied.
 *
 * @param kept the nodes that remain, with any that had to be added for the week's peak
 * @param blockers why each of them does, by name
 */
record PoolPacking(ClusterSnapshot packed, List<NodeInfo> kept, Map<String, DrainBlocker> blockers) {
    /**
     * Each pod that moves is tried on every node, so a larger pool is packed in parts, or that would take the square
     * of its size. A part can cost a node, which is a fifth of a percent.
     */
    private static final int MOST_NODES_AT_ONCE = 500;

    /** The sizes that a default policy would give the pods on these nodes. */
    static List<ResizePod> resizes(ClusterFacts facts, List<NodeInfo> nodes, boolean patched) {
        ClusterSnapshot cluster = facts.snapshot();
        PackingConfig policy = facts.policy(nodes, patched);
        SizingState sizes = SizingDecider.settled(cluster, policy);
        return nodes.stream()
                .flatMap(node -> cluster.podsOn(node.name()).stream())
                .flatMap(pod ->
                        sizes.resize(cluster.history(), policy, pod).flatMap(facts.limitRanges()::admissible).stream())
                .toList();
    }

    /**
     * @param optIn whether to assume that pods have opted in to eviction. Not those with claims, whose volumes may be local
     * @param missing a pod for each replica that the week's peak had beyond those of now
     * @param tried hears how many nodes have been tried so far
     */
    static PoolPacking of(
            ClusterFacts facts,
            List<NodeInfo> pool,
            List<ResizePod> resizes,
            boolean optIn,
            List<PodInfo> missing,
            IntConsumer tried) {
        ClusterSnapshot cluster = facts.snapshot();
        for (ResizePod resize : resizes) {
            cluster = cluster.with(resize.applied());
        }
        for (NodeInfo node : pool) {
            for (PodInfo pod : cluster.podsOn(node.name())) {
                cluster = optIn && !pod.shape().claims() ? cluster.with(Copies.movable(pod)) : cluster;
            }
        }
        PeakReplicas peak = new PeakReplicas(cluster, pool);
        missing.forEach(peak::addLike);
        resizes.stream()
                .filter(resize ->
                        !resize.applied().requests().fitsIn(resize.pod().requests()))
                .forEach(resize -> peak.rehouse(resize.pod()));
        cluster = peak.cluster();
        List<NodeInfo> nodes = peak.nodes();

        List<NodeInfo> kept = new ArrayList<>();
        Map<String, DrainBlocker> blockers = new TreeMap<>();
        int parts = (nodes.size() + MOST_NODES_AT_ONCE - 1) / MOST_NODES_AT_ONCE;
        int before = 0;
        for (int part = 0; part < parts; part++) {
            // Every part gets its share of each zone and each size of node, since like nodes have like names.
            List<NodeInfo> some = IntStream.iterate(part, i -> i < nodes.size(), i -> i + parts)
                    .mapToObj(nodes::get)
                    .toList();
            int done = before;
            NodesNeeded needed = NodesNeeded.of(
                    cluster,
                    facts.policy(some, false).sizing((pod, resource) -> false),
                    count -> tried.accept(done + count));
            cluster = needed.packed();
            kept.addAll(needed.kept());
            blockers.putAll(needed.blockers());
            before += some.size();
        }
        return new PoolPacking(cluster, kept, blockers);
    }
}
