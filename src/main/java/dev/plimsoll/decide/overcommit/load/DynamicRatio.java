package dev.plimsoll.decide.overcommit.load;

import dev.plimsoll.model.text.Durations;
import dev.plimsoll.model.text.Ratios;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Steers a node's ratio toward the one at which a full node would peak at the target load.
 *
 * @param fallback the static ratio
 * @param targetLoad in percent of the real allocatable
 */
public record DynamicRatio(BigDecimal fallback, BigDecimal max, int targetLoad) {
    public static final int DEFAULT_TARGET_LOAD = 80;

    private static final BigDecimal LARGEST_RISE = new BigDecimal("1.10");
    private static final BigDecimal RISE_ABOVE = new BigDecimal("1.02");
    private static final BigDecimal FALL_BELOW = new BigDecimal("0.98");
    /** A history that is short, as after a restart, may have missed the peak; only a rise has to allow for that. */
    private static final double UNSEEN_MARGIN = 0.2;

    /** {@code supported} is where the present load would let the ratio settle, if that is known. */
    public record Move(
            BigDecimal ratio,
            RatioLimit limit,
            String reason,
            @Nullable BigDecimal supported) {
        public Move to(BigDecimal other, RatioLimit because, String why) {
            return new Move(other, because, why, supported);
        }
    }

    public Move next(BigDecimal current, LoadHistory history, RatioTiming timing, Instant now) {
        BigDecimal bounded = current.min(max).max(BigDecimal.ONE);
        if (!history.fresh(now, timing)) {
            return withoutReadings(bounded, history, timing, now);
        }
        double peak = history.peak();
        BigDecimal supported = supportedAt(peak);
        String load = "use peaks at " + Math.round(100 * peak) + "% of requests, so a target of " + targetLoad
                + "% supports " + Ratios.format(supported);
        boolean overTarget =
                history.lastPercent() > targetLoad && history.spike().isEmpty();
        if (supported.compareTo(overTarget ? bounded : bounded.multiply(FALL_BELOW)) < 0) {
            return new Move(supported, RatioLimit.LOAD, load, supported);
        }
        BigDecimal sure = supportedAt(peak * (1 + UNSEEN_MARGIN * history.unseen()));
        boolean roomToRise = !overTarget
                && history.spike().isEmpty()
                && sure.compareTo(bounded) > 0
                && sure.compareTo(bounded.multiply(RISE_ABOVE).min(max)) >= 0;
        if (!roomToRise) {
            return settled(bounded, load, supported);
        }
        if (!history.dated()) {
            return new Move(
                    bounded, RatioLimit.NO_READINGS, load + ", but a reading of unknown age raises nothing", supported);
        }
        BigDecimal raised = history.proves(current, timing)
                ? sure.min(bounded.multiply(LARGEST_RISE).setScale(2, RoundingMode.DOWN))
                : bounded;
        return settled(raised, raised.compareTo(supported) < 0 ? load + "; rising in steps" : load, supported);
    }

    /** What to put in force after that move, which is less while a spike lasts. {@link #next} goes on from the move. */
    public Move duringSpike(Move move, BigDecimal inForce, LoadHistory history) {
        // A spike that a restart has forgotten is not known to be over.
        BigDecimal ratio = move.limit == RatioLimit.NO_READINGS ? move.ratio.min(inForce.max(fallback)) : move.ratio;
        if (history.spike().isPresent()) {
            BigDecimal supported = supportedAt(history.spike().getAsDouble());
            if (supported.compareTo(ratio.multiply(FALL_BELOW)) < 0) {
                String reason = "use peaks at a spike, so it is lowered from " + Ratios.format(move.ratio)
                        + " while that lasts";
                return move.to(supported, RatioLimit.LOAD, reason);
            }
        }
        return move.to(ratio, move.limit, move.reason);
    }

    private BigDecimal supportedAt(double peak) {
        double ratio = Math.min(targetLoad / 100.0 / peak, max.doubleValue() + 1);
        // Rounding to four decimals first takes off the error of binary arithmetic, which could cost a hundredth.
        return BigDecimal.valueOf(Math.round(ratio * 10_000) / 100, 2).min(max).max(BigDecimal.ONE);
    }

    private Move settled(BigDecimal ratio, String load, BigDecimal supported) {
        return ratio.compareTo(max) == 0
                ? new Move(ratio, RatioLimit.MAX_RATIO, "at the highest ratio allowed", supported)
                : new Move(ratio, RatioLimit.LOAD, load, supported);
    }

    private Move withoutReadings(BigDecimal bounded, LoadHistory history, RatioTiming timing, Instant now) {
        String metric = history.resource().metric();
        if (now.isAfter(history.lastHeard().plus(timing.staleAfter()))) {
            String reason = "no reading of " + metric + " for " + Durations.format(timing.staleAfter())
                    + ", so no more than the static ratio";
            return new Move(bounded.min(fallback), RatioLimit.NO_READINGS, reason, null);
        }
        return new Move(bounded, RatioLimit.NO_READINGS, "no fresh reading of " + metric + ", so it cannot rise", null);
    }
}
