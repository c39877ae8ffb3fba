package dev.plimsoll.decide.guard;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;

/**
 * A pod that someone wants to delete.
 *
 * @param containersDown whether it reports containers and none of them runs, as in a crash loop
 */
public record DeletionTarget(PodInfo pod, boolean containersDown, NodeHealth node, boolean namespaceTerminating) {
    static final String SKIP = "plimsoll.dev/skip-guard";
    public static final String HOW_TO_SKIP = "To skip the wait, annotate the pod " + SKIP + "=true";

    /** As the API server holds it, so that no size of its labels or ports hides it from a guard. */
    public static DeletionTarget of(JsonNode pod) {
        JsonNode containers = pod.at("/status/containerStatuses");
        boolean down = !containers.isEmpty()
                && containers
                        .valueStream()
                        .map(container -> container.path("state"))
                        .allMatch(state -> state.has("waiting") || state.has("terminated"));
        return new DeletionTarget(PodInfo.whole(Json.bind(pod, Pod.class, "Pod")), down, NodeHealth.READY, false);
    }

    /** A snapshot has neither containers' states nor namespaces. */
    public static DeletionTarget in(ClusterSnapshot cluster, PodInfo pod) {
        NodeHealth ifAbsent = pod.nodeName().isEmpty() || !cluster.nodesCurrent() ? NodeHealth.READY : NodeHealth.LOST;
        return new DeletionTarget(
                pod, false, cluster.node(pod.nodeName()).map(NodeHealth::of).orElse(ifAbsent), false);
    }

    public DeletionTarget with(NodeHealth health, boolean inTerminatingNamespace) {
        return new DeletionTarget(pod, containersDown, health, inTerminatingNamespace);
    }

    public static boolean running(PodInfo pod) {
        return pod.phase().equals("Running");
    }

    /** Why no guard may hold this pod, if that is so. */
    public Optional<String> exemption() {
        if (pod.terminating()) {
            return Optional.of("it is already terminating");
        }
        if (!running(pod) || containersDown) {
            return Optional.of("it is not running");
        }
        if ("true".equals(pod.annotations().get(SKIP))) {
            return Optional.of("it is annotated " + SKIP);
        }
        if (node == NodeHealth.LOST) {
            return Optional.of("its node is lost");
        }
        return namespaceTerminating ? Optional.of("its namespace is being deleted") : Optional.empty();
    }
}
