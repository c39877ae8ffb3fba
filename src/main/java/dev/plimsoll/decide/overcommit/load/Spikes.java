package dev.plimsoll.decide.overcommit.load;

import java.time.Duration;
import java.time.Instant;
import java.util.OptionalDouble;

/**
 * Readings far above a node's peak that have not yet lasted, or come back, enough to be planned for.
 *
 * @param present the latest reading's use per unit requested, if it is one of them
 * @param total how long they have lasted in all, since a whole window last went by without one
 */
record Spikes(OptionalDouble present, Duration total, Instant lastAt) {
    static final Spikes NONE = new Spikes(OptionalDouble.empty(), Duration.ZERO, Instant.MIN);

    private static final double ABOVE_USUAL = 1.25;

    static boolean isSpike(double use, double usual) {
        return use > ABOVE_USUAL * usual;
    }

    Spikes with(double use, Duration covered, Instant at, Duration window) {
        Duration before = lastAt.isBefore(at.minus(window)) ? Duration.ZERO : total;
        return new Spikes(OptionalDouble.of(use), before.plus(covered), at);
    }

    Spikes over() {
        return present.isEmpty() ? this : new Spikes(OptionalDouble.empty(), total, lastAt);
    }
}
