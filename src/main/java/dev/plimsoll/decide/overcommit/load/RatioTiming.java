package dev.plimsoll.decide.overcommit.load;

import java.time.Duration;

/**
 * How quickly a dynamic ratio moves.
 *
 * @param riseEvery the span of readings that must follow a start or a change before the next rise
 * @param window how long a node that was above its target for longer than a spike keeps the lower ratio
 * @param maxAge a reading older than this is missing
 * @param staleAfter how long without readings before the static ratio returns
 */
public record RatioTiming(Duration riseEvery, Duration window, Duration maxAge, Duration staleAfter) {
    private static final int PERIODS_PER_RISE = 12;
    private static final int PERIODS_PER_WINDOW = 720;
    private static final int AGES_UNTIL_STALE = 5;

    /** The timing that the flags give by default: at a period of 5s, a rise a minute and a window of an hour. */
    public static RatioTiming of(Duration period, Duration maxAge) {
        return new RatioTiming(
                period.multipliedBy(PERIODS_PER_RISE),
                period.multipliedBy(PERIODS_PER_WINDOW),
                maxAge,
                maxAge.multipliedBy(AGES_UNTIL_STALE));
    }

    /** How long readings above the target may last before they count for the whole window. */
    Duration longestSpike() {
        return riseEvery.multipliedBy(2);
    }
}
