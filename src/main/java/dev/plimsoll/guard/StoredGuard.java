package dev.plimsoll.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.PathProof;
import dev.plimsoll.admission.Registration;
import dev.plimsoll.cluster.BadInputException;
import dev.plimsoll.cluster.Conditions;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.plan.Plan;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A DeletionGuard as the cluster has it.
 *
 * @param guard null if the spec is invalid, and {@code invalid} then says why
 */
record StoredGuard(ObjectNode object, @Nullable Guard guard, String invalid) {
    static StoredGuard of(ObjectNode object) {
        try {
            return new StoredGuard(object, Guard.of(object), "");
        } catch (BadInputException e) {
            return new StoredGuard(object, null, String.valueOf(e.getMessage()));
        }
    }

    String namespace() {
        return object.at("/metadata/namespace").asText();
    }

    /** The write, if any, that brings its status up to date. {@code neighbours} are the pods of its namespace. */
    Plan status(List<PodInfo> neighbours, PathProof path, Instant now) {
        long generation = object.at("/metadata/generation").asLong();
        Conditions conditions = new Conditions(object, now);
        Registration inForce = path.inForce();
        if (guard == null) {
            conditions.add("Ready", false, "Invalid", invalid);
        } else if (path.state() == PathProof.State.BROKEN) {
            conditions.add("Ready", false, path.reason(), "pods are not guarded: " + path.message());
        } else if (inForce != null && inForce.covers(namespace())) {
            conditions.add("Ready", true, "Guarding", "deletions and evictions of the selected pods are checked");
        } else if (object.at("/status/observedGeneration").asLong() == generation) {
            // A restart has not proven the path yet; what was last known stands until it has, or has failed to.
            return Plan.EMPTY;
        } else {
            conditions.add("Ready", "Unknown", "WebhookPending", "the webhook is being registered for this namespace");
        }
        List<PodInfo> guarded = neighbours.stream()
                .filter(pod -> guard != null
                        && Subject.running(pod)
                        && !pod.terminating()
                        && guard.selects(pod.labels(), pod.annotations()))
                .toList();
        int draining = (int) guarded.stream().filter(Mark::carriedBy).count();
        return Plan.status(
                DeletionGuard.TYPE,
                object,
                new DeletionGuard.Status(generation, conditions.list(), guarded.size(), draining));
    }
}
