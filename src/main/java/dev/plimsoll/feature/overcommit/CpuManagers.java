package dev.plimsoll.feature.overcommit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.math.LongMath;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which nodes run the static CPU manager, whose exclusive CPUs cannot be overcommitted. The API does not tell, so it is
 * learnt from Katalyst's agent, from a pod that the manager has rejected, or from the node's annotation. What is known of
 * one node is assumed of its pool.
 */
final class CpuManagers {
    enum Policy {
        STATIC,
        NONE,
        UNKNOWN
    }

    /** Administrators set it too, so it is no part of the size record. */
    static final String KEY = SizeField.OWN + "cpu-manager-policy";

    private static final String STATIC = "static";

    private final Set<String> rejectingNodes = ConcurrentHashMap.newKeySet();
    private volatile Set<String> staticPools = Set.of();
    private volatile List<NodeInfo> unrecorded = List.of();

    void podChanged(@Nullable PodInfo pod) {
        if (pod != null && pod.shape().rejectedByCpuManager()) {
            rejectingNodes.add(pod.nodeName());
        }
    }

    /** Takes in the nodes that overcommit concerns. */
    void observe(List<NodeInfo> nodes, Predicate<NodeInfo> agentPinsCpus) {
        List<NodeInfo> learnt = nodes.stream()
                .filter(node -> annotated(node) == Policy.UNKNOWN)
                .filter(node -> rejectingNodes.contains(node.name()) || agentPinsCpus.test(node))
                .toList();
        unrecorded = learnt;
        staticPools = Stream.concat(learnt.stream(), nodes.stream().filter(node -> annotated(node) == Policy.STATIC))
                .map(SizeRecord::poolOf)
                .collect(Collectors.toUnmodifiableSet());
    }

    void forget(String node) {
        rejectingNodes.remove(node);
    }

    Policy of(NodeInfo node) {
        Policy annotated = annotated(node);
        return annotated == Policy.UNKNOWN && staticPools.contains(SizeRecord.poolOf(node)) ? Policy.STATIC : annotated;
    }

    /** Notes on each node what was learnt of it, as the rejected pod or the agent will go. */
    Plan record() {
        return Plan.concat(unrecorded.stream()
                .map(node -> annotate(node, STATIC, "its kubelet runs the static CPU manager"))
                .toList());
    }

    static Plan annotate(NodeInfo node, @Nullable String policy, String reason) {
        if (Objects.equals(node.annotations().get(CpuManagers.KEY), policy)) {
            return Plan.EMPTY;
        }
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations").put(CpuManagers.KEY, policy);
        return Plan.of(new Step.Patch(node.ref(), "", Precondition.uid(node.uid()), patch, reason));
    }

    static long exclusiveMillis(Collection<PodInfo> pods) {
        return pods.stream().mapToLong(pod -> pod.shape().exclusiveCpuMillis()).reduce(0, LongMath::saturatedAdd);
    }

    private static Policy annotated(NodeInfo node) {
        return switch (node.annotations().getOrDefault(CpuManagers.KEY, "")) {
            case STATIC -> Policy.STATIC;
            case "none" -> Policy.NONE;
            default -> Policy.UNKNOWN;
        };
    }
}
