package dev.plimsoll.decide.overcommit.load;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.model.Reading;
import dev.plimsoll.model.ResourceName;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * One node's recent use of one resource, as an immutable value. It keeps use per unit requested, so that a peak from an
 * hour ago still says something after pods have come and gone.
 *
 * @param watchedSince since when readings have come without a gap, at this {@code ratio}
 */
public record LoadHistory(
        ResourceName resource,
        Peaks peaks,
        Spikes spikes,
        @Nullable Last last,
        Instant watchedSince,
        BigDecimal ratio) {
    private static final Duration LONGEST_LAG = Duration.ofMinutes(2);

    /** Use can exceed the real allocatable, and replay shows demand that would be throttled, but never by this much. */
    private static final double HIGHEST_PERCENT = 1000;

    /** {@code requested} is a share of the real allocatable. */
    record Last(Instant takenAt, boolean dated, double percent, double requested, Instant firstTakenAt) {}

    public static LoadHistory empty(ResourceName resource, Instant now) {
        return new LoadHistory(resource, Peaks.NONE, Spikes.NONE, null, now, BigDecimal.ONE);
    }

    /**
     * Takes in a reading, unless it is impossible or no newer than the last.
     *
     * @param reading use, in percent of the real allocatable
     * @param requested the pods' requests over the real allocatable
     * @param inForce the node's ratio now
     */
    public LoadHistory with(Reading reading, double requested, BigDecimal inForce, RatioTiming timing) {
        if (!isNews(reading)) {
            return this;
        }
        Instant at = reading.takenAt();
        PeakMargin margin = PeakMargin.of(resource);
        Instant since = at;
        double served = requested;
        if (last != null && last.dated && !at.isAfter(last.takenAt.plus(timing.maxAge()))) {
            since = inForce.compareTo(ratio) == 0 ? watchedSince : last.takenAt;
        }
        if (last != null && at.isBefore(last.takenAt.plus(LONGEST_LAG))) {
            // A reading lags, so it still holds the use of pods that have just left.
            served = Math.max(requested, last.requested);
        }
        // A node with few pods shows little about a full one, so its empty part counts as fairly busy.
        double perRequest =
                (reading.approximate() / 100 + Math.max(0, 1 - served) * margin.assumedUse()) / Math.max(served, 1);
        long slot = at.toEpochMilli() / Math.max(1, margin.window(timing).toMillis() / Peaks.SLOTS_PER_WINDOW);
        Last latest =
                new Last(at, reading.dated(), reading.approximate(), requested, last == null ? at : last.firstTakenAt);
        if (last == null
                || (at.isBefore(last.firstTakenAt.plus(timing.longestSpike())) && Spikes.isSpike(peak(), perRequest))) {
            // With nothing before them, the first readings turn out to be a spike only once it is over.
            return new LoadHistory(resource, Peaks.NONE.with(slot, perRequest), spikes.over(), latest, since, inForce);
        }
        if (Spikes.isSpike(perRequest, peak())) {
            Duration covered = fresh(at, timing) ? Duration.between(last.takenAt, at) : Duration.ZERO;
            Spikes more = spikes.with(perRequest, covered, at, margin.window(timing));
            if (more.total().compareTo(timing.longestSpike()) < 0) {
                return new LoadHistory(resource, peaks, more, latest, since, inForce);
            }
            return new LoadHistory(resource, peaks.with(slot, perRequest), Spikes.NONE, latest, since, inForce);
        }
        return new LoadHistory(resource, peaks.with(slot, perRequest), spikes.over(), latest, since, inForce);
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

    boolean dated() {
        return last != null && last.dated;
    }

    double lastPercent() {
        return requireNonNull(last).percent;
    }

    /** Whether this ratio has been seen at work for long enough, by the readings' own clock, to go above it. */
    boolean proves(BigDecimal current, RatioTiming timing) {
        return current.compareTo(ratio) == 0
                && !lastHeard()
                        .isBefore(watchedSince.plus(PeakMargin.of(resource).riseEvery(timing)));
    }

    /** The use per unit requested to plan for. */
    double peak() {
        return peaks.estimate(PeakMargin.of(resource).deviations());
    }

    /** The use per unit requested in the latest reading, if that is a spike which the peak leaves out. */
    OptionalDouble spike() {
        return spikes.present();
    }

    /** The share of the window that has no reading. */
    double unseen() {
        return peaks.unseen();
    }
}
