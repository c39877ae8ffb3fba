package dev.plimsoll.decide.packing;

import dev.plimsoll.decide.eviction.EvictionGate;
import dev.plimsoll.decide.eviction.MoveTracker;
import dev.plimsoll.decide.sizing.SizingRules;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.ResourceName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * What a packing policy is asked to do, and what it needs to know beyond a snapshot.
 *
 * @param pool its nodes
 * @param protects the pods that keep their requests and are never moved, besides those marked {@value #PROTECT}
 * @param maySize false for a request that something else depends on or sets, as an HPA or a VPA does
 */
public record PackingConfig(
        Predicate<NodeInfo> pool,
        Predicate<PodInfo> protects,
        BiPredicate<PodInfo, ResourceName> maySize,
        SizingRules sizes,
        int maxNodesAtOnce,
        int minNodes,
        EvictionGate gate) {

    public static final String PROTECT = "plimsoll.dev/protect";

    /** For relief, and again for consolidation. A full node is then empty in about ten minutes. */
    public static final int EVICTIONS_PER_MINUTE = 10;

    /** A workload whose move failed is left alone for half an hour, and for longer each time. */
    public static final MoveTracker MOVES = new MoveTracker(Duration.ofMinutes(30));

    /** A policy that sets nothing but its nodes, with no brake, guard or disruption budget in its way. */
    public static PackingConfig defaults(Predicate<NodeInfo> pool) {
        EvictionGate open = new EvictionGate(Optional.empty(), pod -> false, pod -> Optional.empty());
        return new PackingConfig(pool, pod -> false, (pod, resource) -> true, SizingRules.POOLED, 1, 2, open);
    }

    public PackingConfig protecting(Predicate<PodInfo> pods) {
        return new PackingConfig(pool, pods, maySize, sizes, maxNodesAtOnce, minNodes, gate);
    }

    public PackingConfig sizing(BiPredicate<PodInfo, ResourceName> requests) {
        return new PackingConfig(pool, protects, requests, sizes, maxNodesAtOnce, minNodes, gate);
    }

    public PackingConfig with(SizingRules rules) {
        return new PackingConfig(pool, protects, maySize, rules, maxNodesAtOnce, minNodes, gate);
    }

    public PackingConfig with(EvictionGate other) {
        return new PackingConfig(pool, protects, maySize, sizes, maxNodesAtOnce, minNodes, other);
    }

    public boolean isProtected(PodInfo pod) {
        return "true".equals(pod.labels().get(PROTECT))
                || "true".equals(pod.annotations().get(PROTECT))
                || protects.test(pod);
    }

    /** By name. */
    public List<NodeInfo> nodes(ClusterSnapshot cluster) {
        List<NodeInfo> nodes = new ArrayList<>();
        for (NodeInfo node : cluster.nodes().values()) {
            if (pool.test(node)) {
                nodes.add(node);
            }
        }
        nodes.sort(Comparator.comparing(NodeInfo::name));
        return nodes;
    }
}
