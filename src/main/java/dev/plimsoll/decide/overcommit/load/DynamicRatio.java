package dev.plimsoll.decide.overcommit.load;

import dev.plimsoll.model.text.Durations;
import dev.plimsoll.model.text.Ratios;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.Optional;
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
            @Nullable BigDecimal supported) {}

    public Move next(BigDecimal current, LoadHistory history, RatioTiming pace, Instant now) {
        BigDecimal held = current.min(max).max(BigDecimal.ONE);
        if (!history.fresh(now, pace)) {
            return withoutReadings(held, history, pace, now);
        }
        double peak = history.peak();
        BigDecimal supported = supportedAt(peak);
        String load = "use peaks at " + Math.round(100 * peak) + "% of requests, so a target of " + targetLoad
                + "% supports " + Ratios.format(supported);
        boolean overTarget =
                history.lastPercent() > targetLoad && history.spike().isEmpty();
        if (supported.compareTo(overTarget ? held : held.multiply(FALL_BELOW)) < 0) {
            return new Move(supported, RatioLimit.LOAD, load, supported);
        }
        BigDecimal sure = supportedAt(peak * (1 + UNSEEN_MARGIN * history.unseen()));
        boolean roomToRise = !overTarget
                && history.spike().isEmpty()
                && sure.compareTo(held) > 0
                && sure.compareTo(held.multiply(RISE_ABOVE).min(max)) >= 0;
        if (!roomToRise) {
            return settled(held, load, supported);
        }
        if (!history.dated()) {
            return new Move(
                    held, RatioLimit.NO_READINGS, load + ", but a reading of unknown age raises nothing", supported);
        }
        BigDecimal raised = history.proves(current, pace)
                ? sure.min(held.multiply(LARGEST_RISE).setScale(2, RoundingMode.DOWN))
                : held;
        return settled(raised, raised.compareTo(supported) < 0 ? load + "; rising in steps" : load, supported);
    }

    /** The lower ratio that a spike calls for while it lasts. {@link #next} goes on from the one before it. */
    public Optional<BigDecimal> duringSpike(BigDecimal ratio, LoadHistory history) {
        return history.spike().stream()
                .mapToObj(this::supportedAt)
                .filter(supported -> supported.compareTo(ratio.multiply(FALL_BELOW)) < 0)
                .findFirst();
    }

    private BigDecimal supportedAt(double peak) {
        double ratio = Math.min(targetLoad / 100.0 / peak, max.doubleValue() + 1);
        // Rounding to four decimals takes off the error of binary arithmetic, which could cost a step in cutting to
        // two.
        return BigDecimal.valueOf(Math.round(ratio * 10_000) / 100, 2).min(max).max(BigDecimal.ONE);
    }

    private Move settled(BigDecimal ratio, String load, BigDecimal supported) {
        return ratio.compareTo(max) == 0
                ? new Move(ratio, RatioLimit.MAX_RATIO, "at the highest ratio allowed", supported)
                : new Move(ratio, RatioLimit.LOAD, load, supported);
    }

    private Move withoutReadings(BigDecimal held, LoadHistory history, RatioTiming pace, Instant now) {
        String metric = history.resource().metric();
        if (now.isAfter(history.lastHeard().plus(pace.staleAfter()))) {
            String reason = "no reading of " + metric + " for " + Durations.format(pace.staleAfter())
                    + ", so no more than the static ratio";
            return new Move(held.min(fallback), RatioLimit.NO_READINGS, reason, null);
        }
        return new Move(held, RatioLimit.NO_READINGS, "no fresh reading of " + metric + ", so it cannot rise", null);
    }
}
