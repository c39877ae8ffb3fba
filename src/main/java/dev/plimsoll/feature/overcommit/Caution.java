package dev.plimsoll.feature.overcommit;

import java.time.Duration;

/**
 * How careful the estimate of a resource's peak is.
 *
 * @param deviations how many standard deviations above its present level the load is expected to go
 * @param slower the factor on the window and on the time between rises
 * @param assumedUse the share of unrequested real room that pods are assumed to use once they come
 */
record Caution(double deviations, int slower, double assumedUse) {
    private static final Caution THROTTLED = new Caution(2, 1, 0.4);
    private static final Caution KILLED = new Caution(4, 4, 0.6);

    static Caution of(Resource resource) {
        return resource == Resource.CPU ? THROTTLED : KILLED;
    }

    Duration window(Pace pace) {
        return slowed(pace.window());
    }

    Duration riseEvery(Pace pace) {
        return slowed(pace.riseEvery());
    }

    /** {@link Duration#multipliedBy} goes through BigDecimal, and this runs for every reading. */
    private Duration slowed(Duration span) {
        return Duration.ofMillis(span.toMillis() * slower);
    }
}
