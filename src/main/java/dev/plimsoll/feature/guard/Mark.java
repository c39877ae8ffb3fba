package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/**
 * The record, on the pod, of attempts to delete it. Keeping the timers there lets them survive a restart and hold across
 * replicas.
 *
 * @param lastAttempt lags the true one by up to a twentieth of the time after which a mark is forgotten
 */
public record Mark(Instant firstAttempt, Instant lastAttempt) {
    public static final String LABEL = "plimsoll.dev/draining";
    private static final String FIRST = "plimsoll.dev/first-deletion-attempt";
    private static final String LAST = "plimsoll.dev/last-deletion-attempt";
    private static final String LABEL_BEFORE = "plimsoll.dev/draining-label-before";
    private static final int REFRESHES_IN_A_LIFE = 20;
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    /** Whether Plimsoll has marked the pod, however long ago. The label alone may be somebody else's. */
    static boolean carriedBy(PodInfo pod) {
        return pod.annotations().containsKey(FIRST);
    }

    /** Empty if there is none, or if it is unreadable or abandoned: the next attempt then counts as the first. */
    static Optional<Mark> on(PodInfo pod, Duration forgetAfter, Instant now) {
        return time(pod, FIRST, now)
                .flatMap(first -> time(pod, LAST, now).map(last -> new Mark(first, last)))
                .filter(mark -> now.isBefore(mark.lastAttempt.plus(forgetAfter).plus(refreshInterval(forgetAfter))));
    }

    private static Optional<Instant> time(PodInfo pod, String annotation, Instant now) {
        try {
            return Optional.ofNullable(pod.annotations().get(annotation))
                    .map(Instant::parse)
                    .filter(time -> time.isBefore(now.plus(CLOCK_SKEW)));
        } catch (DateTimeParseException edited) {
            return Optional.empty();
        }
    }

    private static Duration refreshInterval(Duration forgetAfter) {
        return forgetAfter.dividedBy(REFRESHES_IN_A_LIFE);
    }

    /**
     * What a denial writes: mostly nothing, as callers retry every few seconds. It names no resourceVersion, so that
     * parallel attempts and the kubelet's own writes cannot make it conflict.
     */
    static Plan afterDenial(PodInfo pod, Duration forgetAfter, Instant now) {
        Optional<Mark> present = on(pod, forgetAfter, now);
        if (present.isPresent()
                && "true".equals(pod.labels().get(LABEL))
                && now.isBefore(present.get().lastAttempt.plus(refreshInterval(forgetAfter)))) {
            return Plan.EMPTY;
        }
        Instant stamp = now.truncatedTo(ChronoUnit.MILLIS);
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").put(LABEL, "true");
        patch.withObject("/metadata/annotations")
                .put(FIRST, present.map(Mark::firstAttempt).orElse(stamp).toString())
                .put(LAST, stamp.toString());
        // A Service can select only on a value, so templates set the label to "false", and need that back.
        String own = pod.labels().get(LABEL);
        if (own != null && !carriedBy(pod)) {
            patch.withObject("/metadata/annotations").put(LABEL_BEFORE, own);
        }
        String reason = present.isEmpty() ? "mark it as draining" : "note another attempt to delete it";
        return Plan.of(new Step.Patch(pod.ref(), "", Precondition.uid(pod.uid()), patch, reason));
    }

    /** Conflicts if the pod has changed, since the change may be a new attempt. */
    static Step removal(PodInfo pod, String reason) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").put(LABEL, pod.annotations().get(LABEL_BEFORE));
        patch.withObject("/metadata/annotations").putNull(FIRST).putNull(LAST).putNull(LABEL_BEFORE);
        return new Step.Patch(pod.ref(), "", new Precondition(pod.uid(), pod.resourceVersion()), patch, reason);
    }
}
