package dev.plimsoll.decide.eviction;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import dev.plimsoll.decide.fit.Fit;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Finds a node that could take a pod. It remembers the room promised during one pass. */
final class Destinations {
    private static final String ZONE = "topology.kubernetes.io/zone";

    private final ClusterSnapshot cluster;
    private final Supplier<List<NodeInfo>> openNodes = Suppliers.memoize(this::findOpenNodes);
    private final Supplier<List<PodInfo>> tooComplex = Suppliers.memoize(this::findTooComplex);
    /** Searching every node for every pod of a large workload would be slow, and the answer is the same. */
    private final Set<List<Object>> withoutRoom = new HashSet<>();

    private Fit promised;

    Destinations(ClusterSnapshot cluster) {
        this.cluster = cluster;
        promised = Fit.of(cluster);
    }

    /** {@code planned} are moves that would come first, beside the promised ones. */
    Optional<NodeInfo> find(Requester requester, PodInfo pod, NodeInfo source, Map<PodInfo, NodeInfo> planned) {
        // A pod's own place matters where it has claims or cares about its neighbours' zones.
        List<Object> kind =
                List.of(requester.name(), Workloads.nameOf(pod), pod.shape(), cluster.usage(pod), zone(source));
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
        // The anti-affinity of a pod that is too complex is unknown. It may cover its node, and its namespace's pods in
        // its zone.
        Set<String> barredZones = tooComplex.get().stream()
                .filter(other -> other.namespace().equals(pod.namespace()))
                .flatMap(other -> cluster.node(other.nodeName()).stream())
                .map(Destinations::zone)
                .filter(zone -> !zone.isEmpty())
                .collect(toSet());
        return openNodes.get().stream()
                .filter(node -> !node.name().equals(source.name()) && !barredZones.contains(zone(node)))
                .filter(requester.extender(pod))
                .filter(node -> requester.accepts(node, pod, fit.arrivingOn(node)))
                // Volumes seldom leave their zone.
                .filter(node -> !pod.shape().claims() || zone(node).equals(zone(source)))
                .filter(fit.check(pod)::fits)
                .findFirst();
    }

    void promise(PodInfo pod, NodeInfo node) {
        promised = promised.placing(pod, node);
    }

    private List<NodeInfo> findOpenNodes() {
        Set<String> barred = tooComplex.get().stream().map(PodInfo::nodeName).collect(toSet());
        return cluster.nodes().values().stream()
                .filter(node -> node.ready() && !barred.contains(node.name()))
                .sorted(Comparator.comparing(NodeInfo::name))
                .toList();
    }

    private List<PodInfo> findTooComplex() {
        return cluster.repelling().values().stream()
                .filter(pod -> pod.shape().tooComplex() && pod.occupiesNode())
                .toList();
    }

    private static String zone(NodeInfo node) {
        return node.labels().getOrDefault(ZONE, "");
    }
}
