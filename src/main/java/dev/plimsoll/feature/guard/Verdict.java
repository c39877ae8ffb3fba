package dev.plimsoll.feature.guard;

import com.google.common.collect.Comparators;
import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.model.text.Durations;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * One guard's decision on one attempt to delete a pod.
 *
 * @param waitEnds when this guard lets the pod go whatever it says
 */
record Verdict(Reason reason, String message, Instant waitEnds) {
    enum Reason {
        IDLE(true),
        UNKNOWN_BUT_ALLOWED(true),
        WAITED_OUT(true),
        BUSY(false),
        UNKNOWN(false),
        SETTLING(false);

        private final boolean allows;

        Reason(boolean allows) {
            this.allows = allows;
        }
    }

    /** For an attempt with no earlier one on record, {@code firstAttempt} is {@code now}. */
    static Verdict of(Guard guard, Load load, Subject.Host host, Instant firstAttempt, Instant now) {
        Instant waitEnds = firstAttempt.plus(guard.maxWait());
        Instant settled = Comparators.min(firstAttempt.plus(guard.settleFor()), waitEnds);
        String by = "DeletionGuard " + guard.name();
        if (load instanceof Load.Idle) {
            String message =
                    "reports no work, but " + by + " believes that only from " + time(settled) + " (settleFor)";
            return now.isBefore(settled)
                    ? new Verdict(
                            Reason.SETTLING,
                            message + "; the wait ends at " + time(waitEnds) + " at the latest",
                            waitEnds)
                    : new Verdict(Reason.IDLE, "is idle", waitEnds);
        }
        String state = load instanceof Load.Busy busy
                ? "is busy: " + guard.metric() + " is " + count(busy.count())
                : "may be busy: " + ((Load.Unknown) load).cause();
        if (load instanceof Load.Unknown
                && (guard.onUnknown() == DeletionGuard.OnUnknown.ALLOW || host == Subject.Host.AILING)) {
            return new Verdict(Reason.UNKNOWN_BUT_ALLOWED, state + ". " + by + " lets it go", waitEnds);
        }
        if (!now.isBefore(waitEnds)) {
            return new Verdict(
                    Reason.WAITED_OUT,
                    state + ". " + by + " lets it go after its maxWait of " + Durations.format(guard.maxWait()),
                    waitEnds);
        }
        return new Verdict(
                load instanceof Load.Busy ? Reason.BUSY : Reason.UNKNOWN,
                state + ". " + by + " holds it until it is idle; the wait ends at " + time(waitEnds) + " at the latest",
                waitEnds);
    }

    /** Of several guards' verdicts, the denial that can last longest, or else the allowance most worth a warning. */
    static Verdict strictest(List<Verdict> verdicts) {
        return Collections.max(
                verdicts,
                Comparator.comparing((Verdict verdict) -> !verdict.allows())
                        .thenComparing(verdict -> verdict.reason != Reason.IDLE)
                        .thenComparing(Verdict::waitEnds));
    }

    boolean allows() {
        return reason.allows;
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
