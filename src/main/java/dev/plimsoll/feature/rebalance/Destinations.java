package dev.plimsoll.feature.rebalance;

import dev.plimsoll.decide.fit.Fit;
import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Finds a node that could take a pod. It remembers the room promised during one pass. */
final class Destinations {
    private static final String ZONE = "topology.kubernetes.io/zone";

    private final Snapshot cluster;
    private Fit promised;
    private final Map<TasPolicyId, NodeVerdicts> extenders = new HashMap<>();
    /** Searching every node for every pod of a large workload would be slow, and the answer is the same. */
    private final Set<List<Object>> withoutRoom = new HashSet<>();

    Destinations(Snapshot cluster) {
        this.cluster = cluster;
        promised = Fit.of(cluster.state());
    }

    /** Whether the node's labels and taints, and the extender where it is called, let the pod on. */
    boolean admits(NodeInfo node, PodInfo pod) {
        return NodeRules.admit(pod.shape(), node) && extender(pod).test(node);
    }

    private Predicate<NodeInfo> extender(PodInfo pod) {
        Optional<NodeVerdicts> verdicts = cluster.facts()
                .policy(pod)
                .filter(policy -> cluster.facts().schedulerCallsExtender(pod))
                .map(policy ->
                        extenders.computeIfAbsent(policy.id(), id -> new NodeVerdicts(policy, cluster.expected())));
        return node -> verdicts.isEmpty() || verdicts.get().rejection(node.name()) == null;
    }

    /** {@code planned} are moves that would come first, beside the promised ones. */
    Optional<NodeInfo> find(Requester requester, PodInfo pod, NodeInfo source, Map<PodInfo, NodeInfo> planned) {
        // A pod's own place matters where it has claims or cares about its neighbours' zones.
        List<Object> kind = List.of(
                requester.name(),
                Workloads.nameOf(pod),
                pod.shape(),
                cluster.facts().usage(pod),
                source.labels().getOrDefault(ZONE, ""));
        if (withoutRoom.contains(kind)) {
            return Optional.empty();
        }
        Fit fit = promised;
        for (Map.Entry<PodInfo, NodeInfo> move : planned.entrySet()) {
            fit = fit.placing(move.getKey(), move.getValue());
        }
        Optional<NodeInfo> found = search(requester, pod, source, fit);
        if (found.isEmpty() && planned.isEmpty()) {
            withoutRoom.add(kind);
        }
        return found;
    }

    private Optional<NodeInfo> search(Requester requester, PodInfo pod, NodeInfo source, Fit fit) {
        return cluster.nodes().values().stream()
                .filter(node -> node.ready() && !node.name().equals(source.name()))
                .filter(extender(pod))
                .filter(node -> requester.accepts(node, pod, fit.arrivingOn(node)))
                // Volumes seldom leave their zone.
                .filter(node -> !pod.shape().claims()
                        || Objects.equals(
                                node.labels().get(ZONE), source.labels().get(ZONE)))
                .filter(fit.check(pod)::fits)
                .findFirst();
    }

    void promise(PodInfo pod, NodeInfo node) {
        promised = promised.placing(pod, node);
    }
}
