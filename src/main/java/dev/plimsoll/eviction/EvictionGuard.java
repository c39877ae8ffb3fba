package dev.plimsoll.eviction;

import dev.plimsoll.model.PodInfo;

/** How the eviction path sees DeletionGuards. No method does I/O. */
public interface EvictionGuard {
    /** Whether a guard covers the pod, or may, as the guards could not be read. */
    boolean mayCover(PodInfo pod);

    /** Whether the API server is known to ask the guards about the pod's eviction. */
    boolean askedAbout(PodInfo pod);
}
