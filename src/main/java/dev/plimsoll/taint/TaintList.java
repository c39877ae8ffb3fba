package dev.plimsoll.taint;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.cluster.NodeInfo;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.Set;

/**
 * Computes a node's {@code spec.taints}. A tainted node is closed, or for a moment open to DaemonSets: Plimsoll's taints
 * are then only {@code PreferNoSchedule}, and a substitute that every DaemonSet tolerates keeps other pods out.
 */
final class TaintList {
    static final String NO_SCHEDULE = "NoSchedule";
    static final String PREFER_NO_SCHEDULE = "PreferNoSchedule";
    static final String SUBSTITUTE_KEY = "node.kubernetes.io/unschedulable";
    /** Tells the substitute from the taint of a real cordon, which has no value. */
    static final String SUBSTITUTE_VALUE = "plimsoll";

    private TaintList() {}

    static boolean isOpen(NodeInfo node) {
        return node.taints().stream()
                .anyMatch(taint -> PREFER_NO_SCHEDULE.equals(taint.getEffect())
                        && NodeTaint.of(taint).isPresent());
    }

    /** Everybody else's taints, and then {@code ours}. */
    static ArrayNode of(NodeInfo node, Set<NodeTaint> ours, boolean open) {
        ArrayNode list = Json.MAPPER.createArrayNode();
        boolean cordonTaint = false;
        for (Taint taint : node.taints()) {
            if (NodeTaint.of(taint).isEmpty() && !isSubstitute(taint)) {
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

    static boolean isSubstitute(Taint taint) {
        return hasSubstituteKey(taint) && SUBSTITUTE_VALUE.equals(taint.getValue());
    }

    static boolean hasSubstituteKey(Taint taint) {
        return SUBSTITUTE_KEY.equals(taint.getKey()) && NO_SCHEDULE.equals(taint.getEffect());
    }
}
