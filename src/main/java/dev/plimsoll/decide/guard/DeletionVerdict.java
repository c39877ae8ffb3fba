package dev.plimsoll.decide.guard;

import com.google.common.collect.Comparators;
import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.model.text.Durations;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;

/**
 * One guard's decision on one attempt to delete a pod.
 *
 * @param waitEnds when this guard lets the pod go whatever it says
 */
public record DeletionVerdict(Kind kind, String message, Instant waitEnds) {
    /** The greatest of several guards' is the denial that can last longest, or else the allowance most worth a warning. */
    public static final Comparator<DeletionVerdict> STRICTNESS = Comparator.comparing(
                    (DeletionVerdict verdict) -> !verdict.allows())
            .thenComparing(verdict -> verdict.kind != Kind.IDLE)
            .thenComparing(DeletionVerdict::waitEnds);

    public enum Kind {
        IDLE(true),
        UNKNOWN_BUT_ALLOWED(true),
        WAITED_OUT(true),
        BUSY(false),
        UNKNOWN(false),
        SETTLING(false);

        private final boolean allows;

        Kind(boolean allows) {
            this.allows = allows;
        }
    }

    /** For an attempt with no earlier one on record, {@code firstAttempt} is {@code now}. */
    public static DeletionVerdict of(Guard guard, PodLoad load, NodeHealth node, Instant firstAttempt, Instant now) {
        Instant waitEnds = firstAttempt.plus(guard.maxWait());
        Instant settled = Comparators.min(firstAttempt.plus(guard.settleFor()), waitEnds);
        String by = "DeletionGuard " + guard.name();
        if (load instanceof PodLoad.Idle) {
            String message =
                    "reports no work, but " + by + " believes that only from " + time(settled) + " (settleFor)";
            return now.isBefore(settled)
                    ? new DeletionVerdict(
                            Kind.SETTLING,
                            message + "; the wait ends at " + time(waitEnds) + " at the latest",
                            waitEnds)
                    : new DeletionVerdict(Kind.IDLE, "is idle", waitEnds);
        }
        String state = load instanceof PodLoad.Busy busy
                ? "is busy: " + guard.metric() + " is " + count(busy.count())
                : "may be busy: " + ((PodLoad.Unknown) load).cause();
        if (load instanceof PodLoad.Unknown
                && (guard.onUnknown() == DeletionGuard.OnUnknown.ALLOW || node == NodeHealth.NOT_READY)) {
            return new DeletionVerdict(Kind.UNKNOWN_BUT_ALLOWED, state + ". " + by + " lets it go", waitEnds);
        }
        if (!now.isBefore(waitEnds)) {
            return new DeletionVerdict(
                    Kind.WAITED_OUT,
                    state + ". " + by + " lets it go after its maxWait of " + Durations.format(guard.maxWait()),
                    waitEnds);
        }
        return new DeletionVerdict(
                load instanceof PodLoad.Busy ? Kind.BUSY : Kind.UNKNOWN,
                state + ". " + by + " holds it until it is idle; the wait ends at " + time(waitEnds) + " at the latest",
                waitEnds);
    }

    public boolean allows() {
        return kind.allows;
    }

    private static String count(double count) {
        return Double.isFinite(count)
                ? BigDecimal.valueOf(count).stripTrailingZeros().toPlainString()
                : "infinite";
    }

    /** Rounded up, so that the named second is never too early. */
    private static Instant time(Instant exact) {
        return exact.plusMillis(999).truncatedTo(ChronoUnit.SECONDS);
    }
}
