package dev.plimsoll.decide.guard;

import dev.plimsoll.model.NodeInfo;

/** The state of a pod's node, as far as it decides whether the pod is held. */
public enum NodeHealth {
    READY,
    /** The kubelet reports trouble. Its pods may well be working, and are believed if they answer. */
    NOT_READY,
    LOST;

    public static NodeHealth of(NodeInfo node) {
        if (node.readyStatus().equals("Unknown")
                || node.hasTaint("node.kubernetes.io/unreachable")
                || node.hasTaint("node.kubernetes.io/out-of-service")) {
            return LOST;
        }
        return node.readyStatus().equals("False") ? NOT_READY : READY;
    }
}
