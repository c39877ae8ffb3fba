package dev.plimsoll.decide;

import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;

/** Evicts a pod, through the one eviction path. */
public record Evict(PodInfo pod, String why) implements Action {
    @Override
    public ObjectRef target() {
        return pod.ref();
    }
}
