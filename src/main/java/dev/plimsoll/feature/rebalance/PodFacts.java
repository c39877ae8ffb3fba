package dev.plimsoll.feature.rebalance;

import dev.plimsoll.feature.placement.Policy;
import dev.plimsoll.feature.placement.PolicyId;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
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
