package dev.plimsoll.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Proves that the API server reaches one configuration's webhooks, which it would otherwise fail to do in silence. The
 * probe is a dry run of creating a Lease that only an entry of that configuration matches. Whichever replica is called
 * denies it, so the denial is the proof.
 */
final class PathProbe {
    static final String ROUTE = "path-probe";
    static final String LABEL = "plimsoll.dev/path-probe";
    private static final String ANSWER = "the path probe reached Plimsoll, as it should";
    private static final int PERIODS_BETWEEN_PROBES = 3;
    private static final int MISSES_TO_BREAK = 3;
    private static final Duration SHORTEST_OUTAGE = Duration.ofSeconds(2);

    private final Duration interval;
    private String provenRevision = "";
    private Instant provenAt = Instant.EPOCH;
    private Instant firstMiss = Instant.EPOCH;
    private int misses;
    private String problem = "";

    PathProbe(Duration period) {
        interval = period.multipliedBy(PERIODS_BETWEEN_PROBES);
    }

    static Registration registration(String namespace) {
        return Registration.validating(ROUTE)
                .on(ResourceType.LEASE, "", "CREATE")
                .inNamespaces(List.of(namespace));
    }

    static Step step(String namespace, String revision) {
        ObjectRef lease = ResourceType.LEASE.named(namespace, "plimsoll-path-probe");
        ObjectNode body = lease.skeleton();
        body.withObject("/metadata/labels").put(LABEL, revision);
        return new Step.Create(lease, body, "probe the path to the webhooks");
    }

    static Reply reply(Review review) {
        return review.dryRun() ? Reply.forbid(ANSWER) : Reply.allow();
    }

    boolean due(String revision, Instant now) {
        return misses > 0 || !proves(revision) || !now.isBefore(provenAt.plus(interval));
    }

    void record(String revision, Outcome outcome, Endpoint endpoint, Instant now) {
        ApiException error = outcome.error();
        if (outcome.problem().contains(ANSWER)) {
            provenRevision = revision;
            provenAt = now;
            reset();
        } else if (error == null || error.code() != 0) {
            // No answer at all from the API server says nothing about its path to Plimsoll.
            firstMiss = misses == 0 ? now : firstMiss;
            misses++;
            // One lost call, or a replica that is just joining its Service, is no outage.
            Duration outage = Duration.between(firstMiss, now);
            if (misses >= MISSES_TO_BREAK && outage.compareTo(Comparators.max(interval, SHORTEST_OUTAGE)) >= 0) {
                provenRevision = "";
                problem = error != null
                        ? "the dry run that tests the webhook's path failed: " + outcome.problem()
                        : "the API server cannot reach the webhook at " + endpoint
                                + "; check firewalls, network policies, and that the certificate is valid for that"
                                + " address. The API server's log has the cause";
            }
        }
    }

    /** Forgets failures, as when nothing is registered any more. */
    void reset() {
        misses = 0;
        problem = "";
    }

    boolean proves(String revision) {
        return !revision.isEmpty() && revision.equals(provenRevision);
    }

    /** Whether another try soon is likely to succeed: the API server takes a moment to load a new configuration. */
    boolean justMissed() {
        return misses > 0 && misses < MISSES_TO_BREAK;
    }

    /** Empty unless the path counts as broken. */
    String problem() {
        return problem;
    }
}
