package dev.plimsoll.decide.taint;

import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodShape;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Computes a node's {@code spec.taints}. A tainted node is closed, or for a moment open to DaemonSets: Plimsoll's taints
 * are then only {@code PreferNoSchedule}, and a substitute that every DaemonSet tolerates keeps other pods out.
 *
 * <p>The substitute is a cordon's taint without the cordon. {@code kubectl cordon} writes nothing to a node that is
 * cordoned already, so ending a real cordon of Plimsoll's could undo somebody's unseen. The admission policy
 * {@code plimsoll-open-nodes} stops the node lifecycle controller from tidying the substitute away.
 */
public final class TaintList {
    private static final String NO_SCHEDULE = "NoSchedule";
    static final String PREFER_NO_SCHEDULE = "PreferNoSchedule";
    private static final String SUBSTITUTE_KEY = "node.kubernetes.io/unschedulable";
    /** Tells the substitute from the taint of a real cordon, which has no value. */
    private static final String SUBSTITUTE_VALUE = "plimsoll";

    private TaintList() {}

    public static boolean isOpen(NodeInfo node) {
        return node.taints().stream()
                .anyMatch(taint -> PREFER_NO_SCHEDULE.equals(taint.getEffect())
                        && NodeTaint.of(taint).isPresent());
    }

    /** Whether something keeps ordinary pods off an open node. */
    static boolean hasSubstitute(NodeInfo node) {
        return node.unschedulable() || node.taints().stream().anyMatch(TaintList::hasSubstituteKey);
    }

    /** Whether the node carries anything of Plimsoll's. */
    public static boolean hasAny(NodeInfo node) {
        return !node.taints().isEmpty() && node.taints().stream().anyMatch(TaintList::isOurs);
    }

    static boolean isOurs(Taint taint) {
        return NodeTaint.of(taint).isPresent() || isSubstitute(taint);
    }

    /** Whether the pod could be scheduled on the node as far as Plimsoll's taints go, once the node is closed. */
    public static boolean toleratedBy(PodShape pod, NodeInfo node) {
        return NodeTaint.on(node).stream()
                .allMatch(taint -> NodeRules.tolerate(pod, new Taint(NO_SCHEDULE, taint.key(), null, null)));
    }

    /** Whether the node has just what {@link #of} gives, in any order. */
    static boolean isAsWanted(NodeInfo node, Set<NodeTaint> ours, boolean open) {
        return Set.copyOf(node.taints()).equals(Set.copyOf(of(node, ours, open)));
    }

    /** Everybody else's taints, and then {@code ours}. */
    public static List<Taint> of(NodeInfo node, Set<NodeTaint> ours, boolean open) {
        List<Taint> list = new ArrayList<>(node.taints());
        list.removeIf(TaintList::isOurs);
        ours.forEach(taint -> list.add(new Taint(open ? PREFER_NO_SCHEDULE : NO_SCHEDULE, taint.key(), null, null)));
        // The API server takes one taint for a key and effect, and a cordon's does the same job.
        if (open && !ours.isEmpty() && list.stream().noneMatch(TaintList::hasSubstituteKey)) {
            list.add(new Taint(NO_SCHEDULE, SUBSTITUTE_KEY, null, SUBSTITUTE_VALUE));
        }
        return list;
    }

    private static boolean isSubstitute(Taint taint) {
        return hasSubstituteKey(taint) && SUBSTITUTE_VALUE.equals(taint.getValue());
    }

    private static boolean hasSubstituteKey(Taint taint) {
        return SUBSTITUTE_KEY.equals(taint.getKey()) && NO_SCHEDULE.equals(taint.getEffect());
    }
}
