package dev.plimsoll.rebalance;

import com.google.common.base.Suppliers;
import com.google.common.math.LongMath;
import dev.plimsoll.cluster.NodeInfo;
import dev.plimsoll.cluster.NodeRules;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.Quantities;
import dev.plimsoll.placement.Rule;
import dev.plimsoll.placement.Strategy;
import dev.plimsoll.placement.Verdicts;
import dev.plimsoll.telemetry.Reading;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds a node that could take a pod and stay under the line. It remembers the room promised during one pass. */
final class Destinations {
    /** TAS's pods request it only so that the scheduler calls the extender; no node has it. */
    private static final String EXTENDER_RESOURCE = "telemetry/scheduling";

    static final String ZONE = "topology.kubernetes.io/zone";

    private final Snapshot cluster;
    private final Neighbours neighbours;
    private final List<Neighbours.Placed> promised = new ArrayList<>();
    private final Map<String, Map<String, Long>> room = new HashMap<>();

    Destinations(Snapshot cluster) {
        this.cluster = cluster;
        neighbours = new Neighbours(cluster);
    }

    Optional<NodeInfo> find(PodInfo pod, NodeInfo source, Strategy line, Verdicts extender) {
        Supplier<Predicate<NodeInfo>> neighbourly = Suppliers.memoize(() -> neighbours.allowing(pod, promised));
        boolean filtered = cluster.consulted().test(pod);
        return cluster.nodes().values().stream()
                .filter(node -> node.ready() && !node.name().equals(source.name()))
                .filter(node -> !filtered || extender.rejection(node.name()) == null)
                .filter(node -> staysUnder(line, pod, node) && hasRoom(pod, node) && NodeRules.admit(pod.shape(), node))
                // Volumes seldom leave their zone.
                .filter(node -> !pod.shape().claims()
                        || Objects.equals(
                                node.labels().get(ZONE), source.labels().get(ZONE)))
                .filter(node -> portsFree(pod, node) && neighbourly.get().test(node))
                .findFirst();
    }

    void promise(PodInfo pod, NodeInfo node) {
        promised.add(new Neighbours.Placed(pod, node));
        room.remove(node.name());
    }

    private Stream<PodInfo> promisedTo(NodeInfo node) {
        return promised.stream()
                .filter(placed -> placed.node().name().equals(node.name()))
                .map(Neighbours.Placed::pod);
    }

    private Stream<PodInfo> occupants(NodeInfo node) {
        return Stream.concat(cluster.podsOn().apply(node.name()).stream(), promisedTo(node));
    }

    /** A node that lacks a reading is not known to be cool. */
    private boolean staysUnder(Strategy line, PodInfo pod, NodeInfo node) {
        int row = cluster.expected().nodes().row(node.name());
        int broken = 0;
        for (Rule rule : line.rules()) {
            Optional<Reading> reading = cluster.expected().fresh(rule.metric(), row);
            if (reading.isEmpty() || !reading.get().dated()) {
                return false;
            }
            double then = cluster.expected().expected(rule.metric(), row)[0]
                    + cluster.burden(pod, rule.metric(), node)
                    + promisedTo(node)
                            .mapToDouble(other -> cluster.burden(other, rule.metric(), node))
                            .sum();
            if (rule.holds(reading.get().value())
                    || rule.operator().accepts(Double.compare(then, (double) rule.target()))) {
                broken++;
            }
        }
        return line.allOf() ? broken < line.rules().size() : broken == 0;
    }

    private boolean hasRoom(PodInfo pod, NodeInfo node) {
        Map<String, Long> left = room.computeIfAbsent(node.name(), name -> roomOn(node));
        return left.getOrDefault("pods", 0L) > 0
                && pod.shape().requests().entrySet().stream()
                        .allMatch(request -> request.getValue() == 0
                                || request.getKey().equals(EXTENDER_RESOURCE)
                                || request.getValue() <= left.getOrDefault(request.getKey(), 0L));
    }

    private Map<String, Long> roomOn(NodeInfo node) {
        Map<String, Long> left = new HashMap<>();
        node.allocatable()
                .forEach((resource, amount) -> left.put(
                        resource, resource.equals("cpu") ? Quantities.millis(amount) : Quantities.units(amount)));
        occupants(node).forEach(occupant -> {
            left.merge("pods", -1L, LongMath::saturatedAdd);
            occupant.shape()
                    .requests()
                    .forEach((resource, amount) -> left.merge(resource, -amount, LongMath::saturatedAdd));
        });
        return left;
    }

    private boolean portsFree(PodInfo pod, NodeInfo node) {
        List<String> ports = pod.shape().hostPorts();
        return ports.isEmpty()
                || occupants(node)
                        .allMatch(other ->
                                Collections.disjoint(ports, other.shape().hostPorts()));
    }
}
