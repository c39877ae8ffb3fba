package dev.plimsoll.taint;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Compares the DaemonSets with their pods on tainted nodes. Pure.
 *
 * @param needs the pods that can only be made while their node is open
 * @param tolerations lets pods that exist already be scheduled on their closed node
 * @param annotations sets and removes {@link #PROTECTED}
 */
record DaemonPods(List<Need> needs, Plan tolerations, Plan annotations) {
    static final DaemonPods UNKNOWN = new DaemonPods(List.of(), Plan.EMPTY, Plan.EMPTY);

    /**
     * The admission policy {@code plimsoll-daemon-pods} keeps the DaemonSet controller from deleting a pod that has this.
     * Plimsoll removes it when it sees the rollout, so while Plimsoll is down the node keeps its old pod.
     */
    static final String PROTECTED = "plimsoll.dev/on-tainted-node";

    private static final String GENERATION = "pod-template-generation";
    private static final String REVISION = "controller-revision-hash";

    static DaemonPods of(List<NodeInfo> tainted, Collection<DaemonSetInfo> daemonSets, Collection<PodInfo> allPods) {
        List<PodInfo> pods =
                allPods.stream().filter(pod -> pod.ownedBy("DaemonSet")).toList();
        ListMultimap<String, PodInfo> byOwner =
                Multimaps.index(pods, pod -> requireNonNull(pod.owner()).uid());
        List<Need> needs = new ArrayList<>();
        List<Step> tolerations = new ArrayList<>();
        Set<String> toProtect = new HashSet<>();
        for (DaemonSetInfo daemonSet : daemonSets) {
            List<PodInfo> own = byOwner.get(daemonSet.uid()).stream()
                    .filter(pod -> pod.namespace().equals(daemonSet.ref().namespace()))
                    .toList();
            ListMultimap<String, PodInfo> byNode = Multimaps.index(own, NodeRules::nodeOfDaemonPod);
            Predicate<PodInfo> current = current(daemonSet, own);
            List<NodeInfo> nodes = tainted.stream().filter(daemonSet::keptOff).toList();
            boolean surging = nodes.stream()
                    .anyMatch(node -> live(byNode.get(node.name())).size() > 1);
            for (NodeInfo node : nodes) {
                List<PodInfo> present = byNode.get(node.name());
                List<PodInfo> live = live(present);
                List<PodInfo> stuck = live.stream()
                        .filter(pod -> pod.nodeName().isEmpty() && !TaintList.toleratedBy(pod.shape(), node))
                        .toList();
                stuck.forEach(pod -> tolerations.add(tolerate(pod)));
                if (!stuck.isEmpty() || (daemonSet.surges() ? live.isEmpty() : allGone(present))) {
                    needs.add(need(node, daemonSet, false));
                } else if (live.size() == 1 && live.get(0).occupiesNode()) {
                    boolean outdated = !current.test(live.get(0));
                    if (!outdated || daemonSet.surges()) {
                        toProtect.add(live.get(0).uid());
                    }
                    if (outdated && daemonSet.surges() && !surging) {
                        needs.add(need(node, daemonSet, true));
                    }
                }
            }
        }
        List<Step> annotations = pods.stream()
                .filter(pod -> !pod.terminating() && isProtected(pod) != toProtect.contains(pod.uid()))
                // A rollout waits for each removal.
                .sorted(Comparator.comparing(pod -> !isProtected(pod)))
                .map(pod -> protect(pod, !isProtected(pod)))
                .toList();
        return new DaemonPods(needs, new Plan(tolerations), new Plan(annotations));
    }

    private static Need need(NodeInfo node, DaemonSetInfo daemonSet, boolean surge) {
        return new Need(node.name(), daemonSet.ref(), daemonSet.uid(), daemonSet.templateGeneration(), surge);
    }

    private static List<PodInfo> live(List<PodInfo> pods) {
        return pods.stream().filter(pod -> !pod.terminating()).toList();
    }

    /** Without a surge the controller makes no pod until the last one's containers have stopped. */
    private static boolean allGone(List<PodInfo> pods) {
        return pods.stream().allMatch(pod -> pod.terminating() && pod.finished());
    }

    /** After a rollback, pods of an earlier generation have the current revision again. */
    private static Predicate<PodInfo> current(DaemonSetInfo daemonSet, List<PodInfo> pods) {
        Set<String> revisions = pods.stream()
                .filter(pod -> pod.labels().getOrDefault(GENERATION, "").equals(daemonSet.templateGeneration()))
                .map(pod -> pod.labels().getOrDefault(REVISION, ""))
                .collect(toSet());
        return pod -> revisions.contains(pod.labels().getOrDefault(REVISION, ""));
    }

    static boolean isProtected(PodInfo pod) {
        return pod.annotations().containsKey(PROTECTED);
    }

    static Step protect(PodInfo pod, boolean on) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations").put(PROTECTED, on ? "true" : null);
        String reason = on ? "keep it through a rollout while Plimsoll is down" : "let its DaemonSet replace it";
        return new Step.Patch(pod.ref(), "", Precondition.uid(pod.uid()), patch, reason);
    }

    /** It needs no resourceVersion, as the API server refuses a list that lacks any of the pod's tolerations. */
    private static Step tolerate(PodInfo pod) {
        ObjectNode patch = Json.object();
        ArrayNode list = patch.putObject("spec").putArray("tolerations");
        pod.shape().tolerations().forEach(toleration -> list.add(Json.tree(toleration)));
        for (NodeTaint taint : NodeTaint.values()) {
            list.addObject().put("key", taint.key()).put("operator", "Exists");
        }
        return new Step.Patch(pod.ref(), "", Precondition.uid(pod.uid()), patch, "let it onto its tainted node");
    }
}
