package dev.plimsoll.decide.overcommit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The room that DaemonSet pods are about to need on one node. Without it a node that is stepping down would shrink as soon
 * as such a pod left, and the replacement, which can run nowhere else, would stay Pending.
 *
 * @param bound all the node's pods, as they were last seen
 * @param unscheduled the DaemonSet pods that wait for the node
 * @param departed by the UID of each DaemonSet whose pod has left
 */
public record DaemonSetRoom(List<PodInfo> bound, List<PodInfo> unscheduled, Map<String, Departed> departed) {
    static final DaemonSetRoom NONE = new DaemonSetRoom(List.of(), List.of(), Map.of());

    public record Departed(Size requests, Instant keptUntil) {}

    DaemonSetRoom next(List<PodInfo> nowBound, List<PodInfo> nowUnscheduled, Instant now, Duration grace) {
        if (departed.isEmpty() && bound.equals(nowBound) && unscheduled.equals(nowUnscheduled)) {
            return this;
        }
        Map<String, Departed> next = new HashMap<>(departed);
        byDaemonSet(Iterables.concat(bound, unscheduled))
                .forEach((owner, requests) -> next.put(owner, new Departed(requests, now.plus(grace))));
        next.keySet()
                .removeAll(
                        byDaemonSet(Iterables.concat(nowBound, nowUnscheduled)).keySet());
        next.values().removeIf(pod -> !pod.keptUntil.isAfter(now));
        return new DaemonSetRoom(nowBound, nowUnscheduled, Map.copyOf(next));
    }

    /** Anyone who may create a pod can name a DaemonSet as its owner, so no room counts that the node could not give. */
    Size within(Size real) {
        if (departed.isEmpty() && unscheduled.isEmpty()) {
            return Size.ZERO;
        }
        return Stream.concat(
                        departed.values().stream().map(Departed::requests), byDaemonSet(unscheduled).values().stream())
                .filter(requests -> requests.fitsIn(real))
                .reduce(Size.ZERO, Size::plus)
                .min(real);
    }

    private static Map<String, Size> byDaemonSet(Iterable<PodInfo> pods) {
        Map<String, Size> requests = new HashMap<>();
        for (PodInfo pod : pods) {
            if (pod.ownedBy("DaemonSet")) {
                requests.merge(requireNonNull(pod.owner()).uid(), pod.requests(), Size::max);
            }
        }
        return requests;
    }

    /** The DaemonSet controller names an unscheduled pod's node in its affinity. */
    static String nodeOf(PodInfo pod) {
        return Optional.ofNullable(pod.shape().affinity())
                .map(Affinity::getNodeAffinity)
                .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .stream()
                .flatMap(selector -> selector.getNodeSelectorTerms().stream())
                .flatMap(term -> term.getMatchFields().stream())
                .filter(field -> "metadata.name".equals(field.getKey()) && "In".equals(field.getOperator()))
                .flatMap(field -> field.getValues().stream())
                .findFirst()
                .orElse("");
    }
}
