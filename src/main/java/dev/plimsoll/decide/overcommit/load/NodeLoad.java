package dev.plimsoll.decide.overcommit.load;

import dev.plimsoll.model.Reading;
import dev.plimsoll.model.ResourceName;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one node's use of one resource: its pods' week, and its own latest readings. Those also show what no
 * pod's history has, such as a change that is minutes old, or the use of the system.
 *
 * @param watchedSince since when readings have come without a gap, at this {@code ratio}
 */
public record NodeLoad(
        ResourceName resource,
        NodeWeek week,
        @Nullable Use last,
        @Nullable Excess excess,
        Instant watchedSince,
        BigDecimal ratio) {
    private static final Duration LONGEST_LAG = Duration.ofMinutes(2);

    /** Use can exceed the real allocatable, and replay shows demand that would be throttled, but never by this much. */
    private static final double HIGHEST_PERCENT = 1000;

    /**
     * A reading. The amounts are shares of the real allocatable.
     *
     * @param served what the pods request that it may hold the use of
     */
    record Use(Instant takenAt, boolean dated, double used, double requested, double served) {}

    /**
     * The readings above the target, since a whole window last went by without one.
     *
     * @param total how long they have lasted in all
     */
    record Excess(Use latest, Duration total) {}

    public static NodeLoad empty(ResourceName resource, Instant now) {
        return new NodeLoad(resource, NodeWeek.UNKNOWN, null, null, now, BigDecimal.ONE);
    }

    public NodeLoad with(NodeWeek summed) {
        return summed.equals(week) ? this : new NodeLoad(resource, summed, last, excess, watchedSince, ratio);
    }

    /**
     * Takes in a reading, unless it is impossible or no newer than the last.
     *
     * @param reading use, in percent of the real allocatable
     * @param requested the pods' requests over the real allocatable
     * @param inForce the node's ratio now
     */
    public NodeLoad with(Reading reading, double requested, BigDecimal inForce, RatioTiming timing) {
        if (!isNews(reading)) {
            return this;
        }
        Instant at = reading.takenAt();
        Instant since = at;
        double served = requested;
        if (last != null && last.dated && fresh(at, timing)) {
            since = inForce.compareTo(ratio) == 0 ? watchedSince : last.takenAt;
        }
        if (last != null && at.isBefore(last.takenAt.plus(LONGEST_LAG))) {
            // A reading lags, so it still holds the use of pods that have just left.
            served = Math.max(requested, last.requested);
        }
        Use use = new Use(at, reading.dated(), reading.approximate() / 100, requested, served);
        Excess recent = excess != null
                        && at.isAfter(
                                excess.latest.takenAt.plus(Caution.of(resource).window(timing)))
                ? null
                : excess;
        if (reading.approximate() > week.targetLoad()) {
            Duration covered = last != null && fresh(at, timing) ? Duration.between(last.takenAt, at) : Duration.ZERO;
            recent = new Excess(use, recent == null ? covered : recent.total.plus(covered));
        }
        return new NodeLoad(resource, week, use, recent, since, inForce);
    }

    /** A reading that is not a number fails both comparisons. */
    public boolean isNews(Reading reading) {
        return reading.approximate() >= 0
                && reading.approximate() <= HIGHEST_PERCENT
                && (last == null || reading.takenAt().isAfter(last.takenAt));
    }

    boolean fresh(Instant now, RatioTiming timing) {
        return last != null && !now.isAfter(last.takenAt.plus(timing.maxAge()));
    }

    /** The last reading's time, or when the wait for the first began. */
    Instant lastHeard() {
        return last == null ? watchedSince : last.takenAt;
    }

    /** Whether this ratio has been seen at work for long enough, by the readings' own clock, to go above it. */
    boolean proves(BigDecimal current, RatioTiming timing) {
        return current.compareTo(ratio) == 0
                && !lastHeard().isBefore(watchedSince.plus(Caution.of(resource).riseEvery(timing)));
    }

    /** The latest reading above the target, if there have been too many of them for a spike. */
    @Nullable
    Use lastingExcess(RatioTiming timing) {
        return excess != null && excess.total.compareTo(timing.longestSpike()) >= 0 ? excess.latest : null;
    }
}
