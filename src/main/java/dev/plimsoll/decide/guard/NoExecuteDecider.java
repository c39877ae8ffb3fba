package dev.plimsoll.decide.guard;

import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Decider;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.DeletePod;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import io.fabric8.kubernetes.api.model.Taint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the guarded pods that have outstayed a NoExecute taint. Its state is those taints, by node. */
public final class NoExecuteDecider implements Decider<GuardIndex, Map<String, List<NoExecuteTaint>>> {
    @Override
    public Decision<Map<String, List<NoExecuteTaint>>> decide(
            ClusterSnapshot cluster, GuardIndex guards, Map<String, List<NoExecuteTaint>> known) {
        Map<String, List<NoExecuteTaint>> taints = new HashMap<>();
        for (NodeInfo node : cluster.nodes().values()) {
            for (Taint taint : node.taints()) {
                if (NoExecuteTaint.EFFECT.equals(taint.getEffect())) {
                    taints.computeIfAbsent(node.name(), name -> new ArrayList<>())
                            .add(dated(taint, known.getOrDefault(node.name(), List.of()), cluster.now()));
                }
            }
        }
        List<Action> deletions = taints.keySet().stream()
                .flatMap(node -> cluster.podsOn(node).stream())
                .filter(pod ->
                        DrainingMark.carriedBy(pod) || !guards.selecting(pod).isEmpty())
                .<Action>flatMap(pod -> deletion(cluster, pod, taints).stream())
                .toList();
        return new Decision<>(deletions, taints, List.of());
    }

    private static NoExecuteTaint dated(Taint taint, List<NoExecuteTaint> known, Instant now) {
        return known.stream()
                .filter(earlier -> earlier.taint().equals(taint))
                .findFirst()
                .orElseGet(() -> new NoExecuteTaint(
                        taint, taint.getTimeAdded() == null ? now : Instant.parse(taint.getTimeAdded())));
    }

    /** For one pod. The snapshot may be later than {@code taints}, and a taint that it lacks has been lifted. */
    public static Optional<DeletePod> deletion(
            ClusterSnapshot cluster, PodInfo pod, Map<String, List<NoExecuteTaint>> taints) {
        if (!cluster.current() || pod.terminating()) {
            return Optional.empty();
        }
        List<Taint> present = cluster.node(pod.nodeName()).map(NodeInfo::taints).orElse(List.of());
        return taints.getOrDefault(pod.nodeName(), List.of()).stream()
                .filter(known -> present.contains(known.taint())
                        && known.expels(pod.shape().tolerations(), pod.scheduledAt(), cluster.now()))
                .findFirst()
                .map(cause -> new DeletePod(
                        pod,
                        "it does not tolerate its node's taint " + cause.taint().getKey() + ":"
                                + NoExecuteTaint.EFFECT));
    }
}
