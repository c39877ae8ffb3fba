package dev.plimsoll.rebalance;

import dev.plimsoll.placement.Readings;
import dev.plimsoll.placement.Rule;
import dev.plimsoll.placement.Strategy;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Which nodes a strategy finds hot, and since when. Losing it is safe: every node then waits {@code hotFor} again.
 *
 * @param rules those that the spells were measured against
 * @param spells by node name
 * @param measuredNodes how many nodes have a fresh reading of any of the rules' metrics
 */
record Heat(List<Rule> rules, SortedMap<String, Spell> spells, int measuredNodes) {
    static final Heat NONE = new Heat(List.of(), Collections.emptySortedMap(), 0);

    /**
     * An unbroken run of hot readings.
     *
     * @param broken the rules that hold by readings of known age; empty if those alone do not make the node hot
     * @param pace how long the last reading took to follow the one before
     * @param braked whether the brake was on at some time since the last reading came
     */
    record Spell(List<Rule> broken, Sighting first, Sighting last, Duration pace, boolean braked) {
        /** Both clocks must agree, as the source's may be off and its first reading may be old. */
        boolean lasted(Duration hotFor) {
            return last.takenAt.isAfter(first.takenAt)
                    && Duration.between(first.takenAt, last.takenAt).compareTo(hotFor) >= 0
                    && Duration.between(first.seenAt, last.seenAt).compareTo(hotFor) >= 0;
        }

        /** Whether the next reading is well overdue, which shows long before the last one expires. */
        boolean frozen(Instant now, Duration period) {
            return now.isAfter(last.seenAt.plus(pace.plus(period).multipliedBy(2)));
        }

        /** Whether the last reading had expired before the next was taken, unseen, as by a process that was paused. */
        private boolean lapsed(Sighting next, Readings readings) {
            return broken.stream()
                    .anyMatch(rule ->
                            last.takenAt.isBefore(readings.metric(rule.metric()).oldestFresh(next.takenAt)));
        }

        private Spell followedBy(List<Rule> brokenNow, Sighting next, boolean brakeOn) {
            return next.takenAt.isAfter(last.takenAt)
                    ? new Spell(brokenNow, first, next, Duration.between(last.seenAt, next.seenAt), brakeOn)
                    : new Spell(brokenNow, first, last, pace, braked || brakeOn);
        }
    }

    /** When a reading was taken, by its source's clock, and when it was first seen, by ours. */
    record Sighting(Instant takenAt, Instant seenAt) {}

    Heat next(Strategy strategy, Readings readings, boolean brakeOn) {
        SortedMap<String, Spell> next = new TreeMap<>();
        readings.violating(strategy).stream().forEach(row -> {
            String node = readings.nodes().name(row);
            List<Rule> broken = brokenByDated(strategy, readings, row);
            Sighting sighting = new Sighting(
                    broken.stream()
                            .map(rule -> readings.fresh(rule.metric(), row)
                                    .orElseThrow()
                                    .takenAt())
                            .min(Comparator.naturalOrder())
                            .orElse(Instant.EPOCH),
                    readings.now());
            Spell known = rules.equals(strategy.rules()) ? spells.get(node) : null;
            next.put(
                    node,
                    known == null || known.broken.isEmpty() || broken.isEmpty() || known.lapsed(sighting, readings)
                            ? new Spell(broken, sighting, sighting, Duration.ZERO, brakeOn)
                            : known.followedBy(broken, sighting, brakeOn));
        });
        long measured = IntStream.range(0, readings.nodes().count())
                .filter(row -> measured(strategy.rules(), readings, row))
                .count();
        return new Heat(strategy.rules(), next, (int) measured);
    }

    private static List<Rule> brokenByDated(Strategy strategy, Readings readings, int row) {
        List<Rule> broken = strategy.rules().stream()
                .filter(rule -> readings.fresh(rule.metric(), row)
                        .filter(reading -> reading.dated() && rule.holds(reading.value()))
                        .isPresent())
                .toList();
        return strategy.allOf() && broken.size() < strategy.rules().size() ? List.of() : broken;
    }

    private static boolean measured(List<Rule> rules, Readings readings, int row) {
        return rules.stream()
                .anyMatch(rule -> readings.fresh(rule.metric(), row).isPresent());
    }

    /** Whether the node has a fresh reading of any of the rules' metrics. Without one, not hot does not mean cool. */
    boolean measured(String node, Readings readings) {
        return measured(rules, readings, readings.nodes().row(node));
    }

    boolean hot(String node) {
        return spells.containsKey(node);
    }

    /** How far the node's readings are past the lines that they cross, in all. */
    double excess(String node, Readings readings) {
        int row = readings.nodes().row(node);
        return rules.stream()
                .mapToDouble(rule -> readings.fresh(rule.metric(), row)
                        .filter(reading -> rule.holds(reading.value()))
                        .map(reading -> Math.abs(reading.approximate() - (double) rule.target()))
                        .orElse(0.0))
                .sum();
    }
}
