package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.Reachability;
import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.decide.guard.DeletionTarget;
import dev.plimsoll.decide.guard.DrainingMark;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.GuardIndex;
import dev.plimsoll.decide.guard.OutageRules;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.Conditions;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.meta.StatusUpdate;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.runtime.lease.Freshness;
import dev.plimsoll.runtime.write.Plan;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/**
 * What guards' status should say in one pass.
 *
 * @param outageProblem why no pod would be held while Plimsoll does not answer; else empty
 * @param freshness names the Lease that vouches for the status
 */
record GuardStatus(GuardIndex index, Reachability webhook, String outageProblem, String freshness, Instant now) {
    private static final String READY = "Ready";
    private static final String NOT_IN_AN_OUTAGE = "pods are held only while Plimsoll answers: ";

    /**
     * Empty while the stored status should stand.
     *
     * @param pods the pods of its namespace
     * @param outageRulesLoaded whether the API server has this revision of the guard's rule for an outage
     */
    Optional<StatusUpdate> of(Parsed<Guard> stored, List<PodInfo> pods, boolean outageRulesLoaded) {
        ObjectNode object = stored.object();
        Guard guard = stored.spec().orElse(null);
        Conditions conditions = new Conditions(object, now);
        if (guard == null) {
            conditions.add(READY, false, "Invalid", stored.problem());
        } else if (index.surplus().contains(stored.revision())) {
            conditions.add(
                    READY,
                    false,
                    "TooManyGuards",
                    "only the oldest " + GuardIndex.MOST_IN_A_NAMESPACE + " guards of a namespace are in force");
        } else if (webhook.state() == Reachability.State.BROKEN) {
            conditions.add(
                    READY, false, webhook.reason(), "pods are not asked whether they are busy: " + webhook.message());
        } else if (index.outageRules().leftOut().contains(stored.ref().key())) {
            conditions.add(
                    READY,
                    false,
                    "SelectorsTooLarge",
                    NOT_IN_AN_OUTAGE + "the selectors of all guards exceed " + OutageRules.LONGEST
                            + " characters, and this namespace has used its share");
        } else if (guard.holdsUnknown() && !outageProblem.isEmpty()) {
            conditions.add(READY, false, "OutageRulesNotRegistered", NOT_IN_AN_OUTAGE + outageProblem);
        } else if (webhook.reachableIn(stored.ref().namespace()) && (outageRulesLoaded || !outageProblem.isEmpty())) {
            conditions.add(
                    READY, true, "Guarding", "deletions and evictions of the selected pods are checked. " + freshness);
        } else if (object.at("/status/observedGeneration").asLong() == stored.generation()) {
            // A restart has not probed the webhook yet; what was last known stands until it has.
            return Optional.empty();
        } else {
            conditions.add(READY, "Unknown", "WebhookPending", "the webhook is being registered for this namespace");
        }
        if (guard != null && guard.maxWaitCapped()) {
            conditions.add(
                    "MaxWaitCapped",
                    true,
                    "AboveLimit",
                    "spec.maxWait is above this cluster's limit (--max-guard-wait), so pods are held for at most "
                            + Durations.format(guard.maxWait()));
        }
        List<PodInfo> guarded = pods.stream()
                .filter(pod -> guard != null
                        && DeletionTarget.running(pod)
                        && !pod.terminating()
                        && guard.selects(pod.labels(), pod.annotations()))
                .toList();
        int draining = (int) guarded.stream().filter(DrainingMark::carriedBy).count();
        return Optional.of(stored.withStatus(
                new DeletionGuard.Status(stored.generation(), conditions.list(), guarded.size(), draining)));
    }

    /** Turns {@code Ready=True} into Unknown, as no replica is left to vouch for it. */
    static Plan stopped(ObjectNode object, Instant now) {
        ObjectNode status = object.deepCopy().withObjectProperty("status");
        status.path("conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asText().equals(READY)
                        && condition.path("status").asText().equals("True"))
                .forEach(ready -> ((ObjectNode) ready)
                        .put("status", "Unknown")
                        .put("reason", Freshness.STOPPED_REASON)
                        .put("message", Freshness.STOPPED_MESSAGE)
                        .put(
                                "lastTransitionTime",
                                now.truncatedTo(ChronoUnit.SECONDS).toString()));
        return Plan.status(new StatusUpdate(DeletionGuard.TYPE, object, status));
    }
}
