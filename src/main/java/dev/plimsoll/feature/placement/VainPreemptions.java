package dev.plimsoll.feature.placement;

import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.model.PodInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds schedulers that filter through the extender but preempt without asking it. They nominate a node that the
 * extender rejects, and give that rejection as a reason why the pod is still Pending. Both are in the pod's status,
 * which neither a tenant nor a caller can write. Thread-safe.
 */
final class VainPreemptions {
    private static final Duration REMEMBERED = Duration.ofMinutes(10);

    private record Sighting(PodInfo pod, Instant at) {}

    private final BiFunction<PodInfo, String, Optional<String>> rejection;
    private final Function<PodInfo, Optional<TasPolicyId>> policies;
    /** By UID, why the extender rejected the node that the pod was last nominated for. */
    private final Map<String, String> rejectedNominations = new HashMap<>();

    private final Map<String, PodInfo> pending = new HashMap<>();
    private final Map<TasPolicyId, Sighting> byPolicy = new HashMap<>();

    VainPreemptions(
            BiFunction<PodInfo, String, Optional<String>> rejection,
            Function<PodInfo, Optional<TasPolicyId>> policies) {
        this.rejection = rejection;
        this.policies = policies;
    }

    static String describe(PodInfo pod) {
        return "scheduler " + pod.shape().schedulerName() + " preempts pods in vain for "
                + pod.ref().key()
                + ", on nodes that Plimsoll then rejects; add preemptVerb: preempt to its extender entry";
    }

    synchronized void podChanged(@Nullable PodInfo before, @Nullable PodInfo after, Instant now) {
        boolean waits = after != null && after.nodeName().isEmpty();
        if (before != null && (after == null || !waits || !after.uid().equals(before.uid()))) {
            rejectedNominations.remove(before.uid());
            pending.remove(before.uid());
        }
        if (after == null || !waits) {
            return;
        }
        // A nomination that is there from the start may predate the node's heat.
        if (before != null
                && !after.nominatedNode().isEmpty()
                && !after.nominatedNode().equals(before.nominatedNode())) {
            rejection.apply(after, after.nominatedNode()).ifPresent(why -> rejectedNominations.put(after.uid(), why));
        }
        String why = rejectedNominations.get(after.uid());
        if (why != null && after.whyUnscheduled().contains(why)) {
            rejectedNominations.remove(after.uid());
            forgetOld(now);
            pending.put(after.uid(), after);
            policies.apply(after).ifPresent(policy -> byPolicy.put(policy, new Sighting(after, now)));
        }
    }

    /** The pods that others were preempted for in vain, and that still wait. */
    synchronized List<PodInfo> pods() {
        return List.copyOf(pending.values());
    }

    /** For each policy the last such pod, while it waits and at least for some minutes. */
    synchronized Map<TasPolicyId, PodInfo> byPolicy(Instant now) {
        forgetOld(now);
        Map<TasPolicyId, PodInfo> pods = new HashMap<>();
        byPolicy.forEach((policy, seen) -> pods.put(policy, seen.pod()));
        return pods;
    }

    private void forgetOld(Instant now) {
        byPolicy.values()
                .removeIf(seen -> !pending.containsKey(seen.pod().uid())
                        && seen.at().plus(REMEMBERED).isBefore(now));
    }
}
