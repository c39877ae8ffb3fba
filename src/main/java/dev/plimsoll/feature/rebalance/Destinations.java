package dev.plimsoll.feature.rebalance;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.math.LongMath;
import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Quantities;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds a node that could take a pod. It remembers the room promised during one pass. */
final class Destinations {
    /** TAS's pods request it only so that the scheduler calls the extender; no node has it. */
    private static final String EXTENDER_RESOURCE = "telemetry/scheduling";

    private final Snapshot cluster;
    private final Neighbours neighbours;
    private final List<Neighbours.Placed> promised = new ArrayList<>();
    private final Map<String, Map<String, Long>> room = new HashMap<>();
    private final Map<TasPolicyId, NodeVerdicts> extenders = new HashMap<>();
    /** Searching every node for every pod of a large workload would be slow, and the answer is the same. */
    private final Set<List<Object>> withoutRoom = new HashSet<>();

    Destinations(Snapshot cluster) {
        this.cluster = cluster;
        neighbours = new Neighbours(cluster);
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
    Optional<NodeInfo> find(Requester requester, PodInfo pod, NodeInfo source, List<Neighbours.Placed> planned) {
        // A pod's own place matters where it has claims or cares about its neighbours' zones.
        List<Object> kind = List.of(
                requester.name(),
                Workloads.nameOf(pod),
                pod.shape(),
                cluster.facts().usage(pod),
                source.labels().getOrDefault(Neighbours.ZONE, ""));
        if (withoutRoom.contains(kind)) {
            return Optional.empty();
        }
        Optional<NodeInfo> found = search(
                requester,
                pod,
                source,
                Stream.concat(promised.stream(), planned.stream()).toList());
        if (found.isEmpty() && planned.isEmpty()) {
            withoutRoom.add(kind);
        }
        return found;
    }

    private Optional<NodeInfo> search(
            Requester requester, PodInfo pod, NodeInfo source, List<Neighbours.Placed> expected) {
        Supplier<Predicate<NodeInfo>> neighbourly = Suppliers.memoize(() -> neighbours.allowing(pod, expected));
        ListMultimap<String, PodInfo> arriving = ArrayListMultimap.create();
        expected.forEach(placed -> arriving.put(placed.node().name(), placed.pod()));
        return cluster.nodes().values().stream()
                .filter(node -> node.ready() && !node.name().equals(source.name()))
                .filter(extender(pod))
                .filter(node -> requester.accepts(node, pod, arriving.get(node.name())))
                .filter(node -> hasRoom(pod, node, arriving.get(node.name())) && NodeRules.admit(pod.shape(), node))
                // Volumes seldom leave their zone.
                .filter(node -> !pod.shape().claims()
                        || Objects.equals(
                                node.labels().get(Neighbours.ZONE),
                                source.labels().get(Neighbours.ZONE)))
                .filter(node -> portsFree(pod, node, arriving.get(node.name()))
                        && neighbourly.get().test(node))
                .findFirst();
    }

    void promise(PodInfo pod, NodeInfo node) {
        promised.add(new Neighbours.Placed(pod, node));
    }

    private Stream<PodInfo> occupants(NodeInfo node, List<PodInfo> arriving) {
        return Stream.concat(cluster.podsOn().apply(node.name()).stream(), arriving.stream());
    }

    private boolean hasRoom(PodInfo pod, NodeInfo node, List<PodInfo> arriving) {
        Map<String, Long> left = arriving.isEmpty()
                ? room.computeIfAbsent(node.name(), name -> roomOn(node, arriving))
                : roomOn(node, arriving);
        return left.getOrDefault("pods", 0L) > 0
                && pod.shape().requests().entrySet().stream()
                        .allMatch(request -> request.getValue() == 0
                                || request.getKey().equals(EXTENDER_RESOURCE)
                                || request.getValue() <= left.getOrDefault(request.getKey(), 0L));
    }

    private Map<String, Long> roomOn(NodeInfo node, List<PodInfo> arriving) {
        Map<String, Long> left = new HashMap<>();
        node.allocatable()
                .forEach((resource, amount) -> left.put(
                        resource, resource.equals("cpu") ? Quantities.millis(amount) : Quantities.units(amount)));
        occupants(node, arriving).forEach(occupant -> {
            left.merge("pods", -1L, LongMath::saturatedAdd);
            occupant.shape()
                    .requests()
                    .forEach((resource, amount) -> left.merge(resource, -amount, LongMath::saturatedAdd));
        });
        return left;
    }

    private boolean portsFree(PodInfo pod, NodeInfo node, List<PodInfo> arriving) {
        List<String> ports = pod.shape().hostPorts();
        return ports.isEmpty()
                || occupants(node, arriving)
                        .allMatch(other ->
                                Collections.disjoint(ports, other.shape().hostPorts()));
    }
}
