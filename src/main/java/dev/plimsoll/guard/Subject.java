package dev.plimsoll.guard;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.cluster.NodeInfo;
import dev.plimsoll.cluster.PodInfo;
import java.util.Optional;

/**
 * A pod that someone wants to delete, as the API server holds it.
 *
 * @param containersDown whether it reports containers and none of them runs, as in a crash loop
 */
record Subject(PodInfo pod, boolean containersDown, Host host, boolean namespaceEnding) {
    static final String SKIP = "plimsoll.dev/skip-guard";

    /** The state of its node. */
    enum Host {
        UP,
        /** The kubelet reports trouble. Its pods may well be working, and are believed if they answer. */
        AILING,
        LOST;

        static Host of(NodeInfo node) {
            if (node.readyStatus().equals("Unknown")
                    || node.hasTaint("node.kubernetes.io/unreachable")
                    || node.hasTaint("node.kubernetes.io/out-of-service")) {
                return LOST;
            }
            return node.readyStatus().equals("False") ? AILING : UP;
        }
    }

    static Subject of(JsonNode pod) {

        JsonNode containers = pod.at("/status/containerStatuses");
        boolean down = !containers.isEmpty()
                && containers
                        .valueStream()
                        .map(container -> container.path("state"))
                        .allMatch(state -> state.has("waiting") || state.has("terminated"));
        return new Subject(PodInfo.of(pod), down, Host.UP, false);
    }

    /** The shared cache does not keep containers' states. */
    static Subject cached(PodInfo pod) {
        return new Subject(pod, false, Host.UP, false);
    }

    Subject situated(Host on, boolean inEndingNamespace) {
        return new Subject(pod, containersDown, on, inEndingNamespace);
    }

    static boolean running(PodInfo pod) {
        return pod.phase().equals("Running");
    }

    /** Why no guard may hold this pod, if that is so. */
    Optional<String> exemption() {
        if (pod.terminating()) {
            return Optional.of("it is already terminating");
        }
        if (!running(pod) || containersDown) {
            return Optional.of("it is not running");
        }
        if ("true".equals(pod.annotations().get(SKIP))) {
            return Optional.of("it is annotated " + SKIP);
        }
        if (host == Host.LOST) {
            return Optional.of("its node is lost");
        }
        return namespaceEnding ? Optional.of("its namespace is being deleted") : Optional.empty();
    }
}
