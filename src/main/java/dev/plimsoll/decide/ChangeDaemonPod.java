package dev.plimsoll.decide;

import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;

/** Changes a DaemonSet's pod on account of its node's taints. */
public record ChangeDaemonPod(PodInfo pod, Change change) implements Action {
    /** The most urgent first. */
    public enum Change {
        /** Lets a pending pod be scheduled on its closed node. */
        TOLERATE,
        /** Lets a rollout delete the pod. */
        UNPROTECT,
        /** Keeps a rollout from deleting the pod. */
        PROTECT
    }

    @Override
    public ObjectRef target() {
        return pod.ref();
    }
}
