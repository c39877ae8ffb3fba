package dev.plimsoll.decide.overcommit.load;

import dev.plimsoll.model.ResourceName;
import java.time.Duration;

/**
 * How careful the estimate of a resource's peak is.
 *
 * @param deviations how many standard deviations above its present level the load is expected to go
 * @param slower the factor on the window and on the time between rises
 * @param assumedUse the share of unrequested real room that pods are assumed to use once they come
 */
record PeakMargin(double deviations, int slower, double assumedUse) {
    private static final PeakMargin THROTTLED = new PeakMargin(2, 1, 0.4);
    private static final PeakMargin KILLED = new PeakMargin(4, 4, 0.6);

    static PeakMargin of(ResourceName resource) {
        return resource == ResourceName.CPU ? THROTTLED : KILLED;
    }

    Duration window(RatioTiming timing) {
        return slowed(timing.window());
    }

    Duration riseEvery(RatioTiming timing) {
        return slowed(timing.riseEvery());
    }

    /** {@link Duration#multipliedBy} goes through BigDecimal, and this runs for every reading. */
    private Duration slowed(Duration span) {
        return Duration.ofMillis(span.toMillis() * slower);
    }
}
