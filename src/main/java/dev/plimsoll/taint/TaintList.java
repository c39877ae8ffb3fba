package dev.plimsoll.taint;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodShape;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import io.fabric8.kubernetes.api.model.Taint;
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
    public static final String NO_SCHEDULE = "NoSchedule";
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
    static boolean hasAny(NodeInfo node) {
        return node.taints().stream().anyMatch(TaintList::isOurs);
    }

    static boolean isOurs(Taint taint) {
        return NodeTaint.of(taint).isPresent() || isSubstitute(taint);
    }

    /** Whether the pod could be scheduled on the node as far as Plimsoll's taints go, once the node is closed. */
    static boolean toleratedBy(PodShape pod, NodeInfo node) {
        return NodeTaint.on(node).stream()
                .allMatch(taint -> NodeRules.tolerate(pod, new Taint(NO_SCHEDULE, taint.key(), null, null)));
    }

    /** Empty if the node has just these taints, in any order. */
    static Plan patch(NodeInfo node, Set<NodeTaint> ours, boolean open, String reason) {
        ArrayNode wanted = of(node, ours, open);
        Set<JsonNode> stored = node.taints().stream().map(Json::tree).collect(toSet());
        if (stored.equals(wanted.valueStream().collect(toSet()))) {
            return Plan.EMPTY;
        }
        ObjectNode patch = Json.object();
        patch.putObject("spec").set("taints", wanted);
        return Plan.of(new Step.Patch(node.ref(), "", Precondition.of(node), patch, reason));
    }

    /** Everybody else's taints, and then {@code ours}. */
    public static ArrayNode of(NodeInfo node, Set<NodeTaint> ours, boolean open) {
        ArrayNode list = Json.MAPPER.createArrayNode();
        boolean cordonTaint = false;
        for (Taint taint : node.taints()) {
            if (!isOurs(taint)) {
                list.add(Json.tree(taint));
                cordonTaint |= hasSubstituteKey(taint);
            }
        }
        ours.forEach(taint ->
                list.addObject().put("key", taint.key()).put("effect", open ? PREFER_NO_SCHEDULE : NO_SCHEDULE));
        // The API server takes one taint for a key and effect, and a cordon's does the same job.
        if (open && !ours.isEmpty() && !cordonTaint) {
            list.addObject()
                    .put("key", SUBSTITUTE_KEY)
                    .put("value", SUBSTITUTE_VALUE)
                    .put("effect", NO_SCHEDULE);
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
