package dev.plimsoll.decide.overcommit.load;

import dev.plimsoll.model.ResourceName;
import java.time.Duration;

/**
 * How careful the ratio of a resource is. Too little CPU slows pods down, and too little memory kills them.
 *
 * @param slower the factor on the window and on the time between rises
 * @param assumedUse the share of unrequested real room that pods are assumed to use once they come
 * @param modestRatio at which a node full of such pods peaks at the default target
 */
record Caution(int slower, double assumedUse, double modestRatio) {
    private static final Caution THROTTLED = new Caution(1, 0.4, 2);
    private static final Caution KILLED = new Caution(4, 0.6, 4.0 / 3);

    static Caution of(ResourceName resource) {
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
