package dev.plimsoll.decide.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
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
public record DrainingMark(Instant firstAttempt, Instant lastAttempt) {
    public static final String LABEL = "plimsoll.dev/draining";
    private static final String FIRST = "plimsoll.dev/first-deletion-attempt";
    private static final String LAST = "plimsoll.dev/last-deletion-attempt";
    private static final String LABEL_BEFORE = "plimsoll.dev/draining-label-before";
    private static final int REFRESHES_IN_A_LIFE = 20;
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    /** Whether Plimsoll has marked the pod, however long ago. The label alone may be somebody else's. */
    public static boolean carriedBy(PodInfo pod) {
        return pod.annotations().containsKey(FIRST);
    }

    /** Empty if there is none, or if it is unreadable or abandoned: the next attempt then counts as the first. */
    public static Optional<DrainingMark> on(PodInfo pod, Duration forgetAfter, Instant now) {
        return time(pod, FIRST, now)
                .flatMap(first -> time(pod, LAST, now).map(last -> new DrainingMark(first, last)))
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

    /** The merge patch that records a denial: mostly none, as callers retry every few seconds. */
    public static Optional<ObjectNode> patchAfterDenial(PodInfo pod, Duration forgetAfter, Instant now) {
        Optional<DrainingMark> present = on(pod, forgetAfter, now);
        if (present.isPresent()
                && "true".equals(pod.labels().get(LABEL))
                && now.isBefore(present.get().lastAttempt.plus(refreshInterval(forgetAfter)))) {
            return Optional.empty();
        }
        Instant stamp = now.truncatedTo(ChronoUnit.MILLIS);
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").put(LABEL, "true");
        patch.withObject("/metadata/annotations")
                .put(
                        FIRST,
                        present.map(DrainingMark::firstAttempt).orElse(stamp).toString())
                .put(LAST, stamp.toString());
        // A Service can select only on a value, so templates set the label to "false", and need that back.
        String own = pod.labels().get(LABEL);
        if (own != null && !carriedBy(pod)) {
            patch.withObject("/metadata/annotations").put(LABEL_BEFORE, own);
        }
        return Optional.of(patch);
    }

    /** A terminating pod keeps its mark, or it would start taking work again on its way out. */
    public static boolean abandoned(PodInfo pod, Duration forgetAfter, Instant now) {
        return carriedBy(pod) && !pod.terminating() && on(pod, forgetAfter, now).isEmpty();
    }

    public static ObjectNode patchToRemove(PodInfo pod) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").put(LABEL, pod.annotations().get(LABEL_BEFORE));
        patch.withObject("/metadata/annotations").putNull(FIRST).putNull(LAST).putNull(LABEL_BEFORE);
        return patch;
    }
}
