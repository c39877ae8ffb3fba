package dev.plimsoll.feature.rebalance;

import dev.plimsoll.model.PodInfo;
import java.time.Instant;

/** The effects that an {@link EvictionPath} needs. */
interface Evictor {
    Instant now();

    /** Whether to evict nothing more from this snapshot. */
    boolean stopped();

    /** Whether disruption budgets and guards would let the pod go. */
    boolean dryRun(Requester requester, PodInfo pod);

    /** Whether the requester's history is now stored in the cluster. */
    boolean store(EvictionHistory history);

    /** False only if the pod is known not to have been evicted. */
    boolean evict(Requester requester, PodInfo pod, String why);
}
