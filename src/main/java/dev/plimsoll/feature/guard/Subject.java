package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A pod that someone wants to delete, as the API server holds it.
 *
 * @param labels and {@code annotations}: all of them, where {@code pod} keeps only so many
 * @param containersDown whether it reports containers and none of them runs, as in a crash loop
 */
record Subject(
        PodInfo pod,
        Map<String, String> labels,
        Map<String, String> annotations,
        boolean containersDown,
        Host host,
        boolean namespaceEnding) {
    static final String SKIP = "plimsoll.dev/skip-guard";
    static final String HOW_TO_SKIP = "To skip the wait, annotate the pod " + SKIP + "=true";
    private static final Pattern NAME = Pattern.compile("[a-z0-9][-a-z0-9.]{0,252}");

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
        return new Subject(
                PodInfo.of(pod),
                Json.strings(pod.at("/metadata/labels")),
                Json.strings(pod.at("/metadata/annotations")),
                down,
                Host.UP,
                false);
    }

    /** The shared cache does not keep containers' states. */
    static Subject cached(PodInfo pod) {
        return new Subject(pod, pod.labels(), pod.annotations(), false, Host.UP, false);
    }

    Subject situated(Host on, boolean inEndingNamespace) {
        return new Subject(pod, labels, annotations, containersDown, on, inEndingNamespace);
    }

    /** Other text, such as {@code ..}, must not become part of a request's path. */
    static boolean possibleName(String namespace, String name) {
        return NAME.matcher(namespace).matches() && NAME.matcher(name).matches();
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
        if ("true".equals(annotations.get(SKIP))) {
            return Optional.of("it is annotated " + SKIP);
        }
        if (host == Host.LOST) {
            return Optional.of("its node is lost");
        }
        return namespaceEnding ? Optional.of("its namespace is being deleted") : Optional.empty();
    }
}
