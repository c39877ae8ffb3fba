package dev.plimsoll.overcommit;

import static java.util.Objects.requireNonNull;

import com.google.common.math.StatsAccumulator;
import dev.plimsoll.telemetry.Reading;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One node's recent use of one resource, as an immutable value. It keeps use per unit requested, so that a peak from an
 * hour ago still says something after pods have come and gone.
 */
public final class LoadHistory {
    private static final int SLOTS = 24;

    /** The highest use per request in one part of the window. */
    private record Slot(long index, double peak) {}

    /** {@code requested} is a share of the real allocatable. */
    private record Last(Instant takenAt, boolean dated, double percent, double requested) {}

    private final Resource resource;
    private final List<Slot> slots;
    private final @Nullable Last last;
    private final Instant watchedSince;
    private final BigDecimal ratio;

    private LoadHistory(
            Resource resource, List<Slot> slots, @Nullable Last last, Instant watchedSince, BigDecimal ratio) {
        this.resource = resource;
        this.slots = slots;
        this.last = last;
        this.watchedSince = watchedSince;
        this.ratio = ratio;
    }

    public static LoadHistory empty(Resource resource, Instant now) {
        return new LoadHistory(resource, List.of(), null, now, BigDecimal.ONE);
    }

    /**
     * Takes in a reading, unless it is no newer than the last.
     *
     * @param reading use, in percent of the real allocatable
     * @param requested the pods' requests over the real allocatable
     * @param inForce the node's ratio now
     */
    public LoadHistory with(Reading reading, double requested, BigDecimal inForce, Pace pace) {
        Instant at = reading.takenAt();
        if ((last != null && !at.isAfter(last.takenAt)) || !(reading.approximate() >= 0)) {
            return this;
        }
        Caution caution = Caution.of(resource);
        Instant since = at;
        double served = requested;
        if (last != null && last.dated && !at.isAfter(last.takenAt.plus(pace.maxAge()))) {
            since = inForce.compareTo(ratio) == 0 ? watchedSince : last.takenAt;
            // A reading lags, so it still holds the use of pods that have just left.
            served = Math.max(requested, last.requested);
        }
        // A node with few pods shows little about a full one, so its empty part counts as fairly busy.
        double perRequest =
                (reading.approximate() / 100 + Math.max(0, 1 - served) * caution.assumedUse()) / Math.max(served, 1);
        long index = at.toEpochMilli() / Math.max(1, caution.window(pace).toMillis() / SLOTS);
        List<Slot> kept = new ArrayList<>(SLOTS);
        for (Slot slot : slots) {
            if (slot.index == index) {
                perRequest = Math.max(perRequest, slot.peak);
            } else if (slot.index > index - SLOTS) {
                kept.add(slot);
            }
        }
        kept.add(new Slot(index, perRequest));
        return new LoadHistory(
                resource, kept, new Last(at, reading.dated(), reading.approximate(), requested), since, inForce);
    }

    Resource resource() {
        return resource;
    }

    boolean fresh(Instant now, Pace pace) {
        return last != null && !now.isAfter(last.takenAt.plus(pace.maxAge()));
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
    boolean proves(BigDecimal current, Pace pace) {
        return current.compareTo(ratio) == 0
                && !lastHeard().isBefore(watchedSince.plus(Caution.of(resource).riseEvery(pace)));
    }

    /** Use per unit requested: the highest seen, or more if the load swings widely. */
    double peak() {
        StatsAccumulator seen = new StatsAccumulator();
        slots.forEach(slot -> seen.add(slot.peak));
        double deviation = seen.count() > 1 ? seen.sampleStandardDeviation() : 0;
        return Math.max(seen.max(), seen.mean() + Caution.of(resource).deviations() * deviation);
    }
}
