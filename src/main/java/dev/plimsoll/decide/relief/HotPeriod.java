package dev.plimsoll.decide.relief;

import dev.plimsoll.decide.placement.Rule;
import dev.plimsoll.model.ClusterSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * An unbroken run of hot readings.
 *
 * @param broken the rules that hold by readings of known age; empty if those alone do not make the node hot
 * @param interval how long the last reading took to follow the one before
 * @param braked whether the brake was on at some time since the last reading came
 */
record HotPeriod(List<Rule> broken, Observation first, Observation last, Duration interval, boolean braked) {
    /** Both clocks must agree, as the source's may be off and its first reading may be old. */
    boolean lasted(Duration hotFor) {
        return last.takenAt.isAfter(first.takenAt)
                && Duration.between(first.takenAt, last.takenAt).compareTo(hotFor) >= 0
                && Duration.between(first.seenAt, last.seenAt).compareTo(hotFor) >= 0;
    }

    /** Whether the last reading was new when it was first seen, by both clocks. */
    boolean seenPromptly() {
        return Duration.between(last.takenAt, last.seenAt).abs().compareTo(Duration.ofMinutes(1)) <= 0;
    }

    /** Whether the next reading is well overdue, which shows long before the last one expires. */
    boolean frozen(Instant now, Duration period) {
        return now.isAfter(last.seenAt.plus(interval.plus(period).multipliedBy(2)));
    }

    /** Whether the last reading had expired before the next was taken, unseen, as by a process that was paused. */
    boolean lapsed(Observation next, ClusterSnapshot cluster) {
        return broken.stream()
                .anyMatch(rule ->
                        last.takenAt.isBefore(cluster.metric(rule.metric()).oldestFresh(next.takenAt)));
    }

    HotPeriod followedBy(List<Rule> brokenNow, Observation next, boolean brakeOn) {
        return next.takenAt.isAfter(last.takenAt)
                ? new HotPeriod(brokenNow, first, next, Duration.between(last.seenAt, next.seenAt), brakeOn)
                : new HotPeriod(brokenNow, first, last, interval, braked || brakeOn);
    }

    /** When a reading was taken, by its source's clock, and when it was first seen, by ours. */
    record Observation(Instant takenAt, Instant seenAt) {}
}
