package dev.plimsoll.decide.taint;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.plimsoll.decide.ChangeDaemonPod;
import dev.plimsoll.decide.ChangeDaemonPod.Change;
import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.decide.taint.OpeningNeed.Cause;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Compares the DaemonSets with their pods on tainted nodes. */
public final class DaemonPods {
    /**
     * The admission policy {@code plimsoll-daemon-pods} keeps the DaemonSet controller from deleting a pod that has this.
     * Plimsoll removes it when it sees the rollout, so while Plimsoll is down the node keeps its old pod.
     */
    public static final String PROTECTED = "plimsoll.dev/on-tainted-node";

    private static final String GENERATION = "pod-template-generation";
    private static final String REVISION = "controller-revision-hash";

    private final List<PodInfo> pods;
    private final List<OpeningNeed> needs = new ArrayList<>();
    // These hold pods' UIDs. The last two have the pods that are alone on their node.
    private final Set<String> keptOff = new HashSet<>();
    private final Set<String> staying = new HashSet<>();
    private final Set<String> toBeDeleted = new HashSet<>();

    DaemonPods(List<NodeInfo> tainted, Collection<DaemonSetInfo> daemonSets, Collection<PodInfo> allPods) {
        pods = allPods.stream().filter(pod -> pod.ownedBy("DaemonSet")).toList();
        ListMultimap<String, PodInfo> byOwner = Multimaps.index(pods, DaemonPods::ownerUid);
        for (DaemonSetInfo daemonSet : daemonSets) {
            List<NodeInfo> nodes = tainted.stream().filter(daemonSet::keptOff).toList();
            if (!nodes.isEmpty()) {
                List<PodInfo> own = byOwner.get(daemonSet.uid()).stream()
                        .filter(pod -> pod.namespace().equals(daemonSet.ref().namespace()))
                        .toList();
                compare(daemonSet, nodes, own);
            }
        }
    }

    private void compare(DaemonSetInfo daemonSet, List<NodeInfo> nodes, List<PodInfo> own) {
        ListMultimap<String, PodInfo> byNode = Multimaps.index(own, NodeRules::nodeOfDaemonPod);
        Predicate<PodInfo> current = current(daemonSet, own);
        boolean surging =
                nodes.stream().anyMatch(node -> live(byNode.get(node.name())).size() > 1);
        for (NodeInfo node : nodes) {
            List<PodInfo> present = byNode.get(node.name());
            List<PodInfo> live = live(present);
            List<String> pending = live.stream()
                    .filter(pod -> pod.nodeName().isEmpty() && !TaintList.toleratedBy(pod.shape(), node))
                    .map(PodInfo::uid)
                    .toList();
            if (!pending.isEmpty()) {
                keptOff.addAll(pending);
                need(node, daemonSet, Cause.PENDING_POD);
            } else if (daemonSet.surges() ? live.isEmpty() : allGone(present)) {
                need(node, daemonSet, Cause.NO_POD);
            } else if (live.size() == 1 && live.get(0).occupiesNode()) {
                boolean outdated = !current.test(live.get(0));
                (outdated && !daemonSet.surges() ? toBeDeleted : staying)
                        .add(live.get(0).uid());
                if (outdated && daemonSet.surges() && !surging) {
                    need(node, daemonSet, Cause.SURGE);
                }
            }
        }
    }

    private void need(NodeInfo node, DaemonSetInfo daemonSet, Cause cause) {
        needs.add(
                new OpeningNeed(node.name(), daemonSet.ref(), daemonSet.uid(), daemonSet.templateGeneration(), cause));
    }

    List<OpeningNeed> needs() {
        return needs;
    }

    /**
     * The controller does not count a closed node without a pod as unavailable. So a rollout whose pods cannot be made
     * would go on to strip every tainted node, unless the pods of such {@code stalled} DaemonSets, by UID, are protected.
     */
    List<ChangeDaemonPod> changes(Set<String> stalled) {
        List<ChangeDaemonPod> changes = new ArrayList<>();
        for (PodInfo pod : pods) {
            boolean protect =
                    staying.contains(pod.uid()) || (toBeDeleted.contains(pod.uid()) && stalled.contains(ownerUid(pod)));
            if (keptOff.contains(pod.uid())) {
                changes.add(new ChangeDaemonPod(pod, Change.TOLERATE));
            }
            if (!pod.terminating() && isProtected(pod) != protect) {
                changes.add(new ChangeDaemonPod(pod, protect ? Change.PROTECT : Change.UNPROTECT));
            }
        }
        changes.sort(Comparator.comparing(ChangeDaemonPod::change));
        return changes;
    }

    public static boolean isProtected(PodInfo pod) {
        return pod.annotations().containsKey(PROTECTED);
    }

    private static String ownerUid(PodInfo pod) {
        return requireNonNull(pod.owner()).uid();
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
}
