package dev.plimsoll.decide;

import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;

/** Repeats a deletion that Kubernetes has given up on. Plimsoll's own wish to move a pod is an {@link Evict}. */
public record DeletePod(PodInfo pod, String why) implements Action {
    @Override
    public ObjectRef target() {
        return pod.ref();
    }
}
