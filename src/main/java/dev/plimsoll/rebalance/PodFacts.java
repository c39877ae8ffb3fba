package dev.plimsoll.rebalance;

import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.Size;
import dev.plimsoll.placement.Policy;
import dev.plimsoll.placement.PolicyId;
import java.time.Instant;
import java.util.Optional;

/** What the other features know of a pod. No method does I/O. */
interface PodFacts {
    /** The TASPolicy that it names, which may not exist. */
    Optional<PolicyId> policyId(PodInfo pod);

    Optional<Policy> policy(PodInfo pod);

    boolean schedulerCallsExtender(PodInfo pod);

    /** Whether metrics.k8s.io has been asked about it, with or without an answer. */
    boolean usageAsked(PodInfo pod);

    Optional<Size> usage(PodInfo pod);

    /** Whether a DeletionGuard covers it, or may. */
    boolean guarded(PodInfo pod);

    /** Why asking to evict it is pointless or unsafe just now. */
    Optional<EvictionVerdict> refusal(PodInfo pod, Instant now);
}
