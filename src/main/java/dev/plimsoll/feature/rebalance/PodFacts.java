package dev.plimsoll.feature.rebalance;

import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import java.time.Instant;
import java.util.Optional;

/** What the other features know of a pod. No method does I/O. */
interface PodFacts {
    /** The TASPolicy that it names, which may not exist. */
    Optional<TasPolicyId> policyId(PodInfo pod);

    Optional<PlacementPolicy> policy(PodInfo pod);

    boolean schedulerCallsExtender(PodInfo pod);

    /** Whether metrics.k8s.io has been asked about it, with or without an answer. */
    boolean usageAsked(PodInfo pod);

    Optional<Size> usage(PodInfo pod);

    /** Whether a DeletionGuard covers it, or may. */
    boolean guarded(PodInfo pod);

    /** Why asking to evict it is pointless or unsafe just now. */
    Optional<EvictionVerdict> refusal(PodInfo pod, Instant now);
}
