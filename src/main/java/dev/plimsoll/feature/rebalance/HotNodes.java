package dev.plimsoll.feature.rebalance;

import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.Rule;
import dev.plimsoll.decide.placement.Strategy;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Which nodes a strategy finds hot, and since when. Losing it is safe: every node then waits {@code hotFor} again.
 *
 * @param rules those that the periods were measured against
 * @param periods by node name
 * @param measuredNodes how many nodes have a fresh reading of any of the rules' metrics
 */
record HotNodes(List<Rule> rules, SortedMap<String, HotPeriod> periods, int measuredNodes) {
    static final HotNodes NONE = new HotNodes(List.of(), Collections.emptySortedMap(), 0);

    HotNodes next(Strategy strategy, Readings readings, Predicate<String> watched, boolean brakeOn) {
        SortedMap<String, HotPeriod> next = new TreeMap<>();
        readings.violating(strategy).stream()
                .filter(row -> watched.test(readings.nodes().name(row)))
                .forEach(row -> {
                    String node = readings.nodes().name(row);
                    List<Rule> broken = brokenByDated(strategy, readings, row);
                    HotPeriod.Sighting sighting = new HotPeriod.Sighting(
                            broken.stream()
                                    .map(rule -> readings.fresh(rule.metric(), row)
                                            .orElseThrow()
                                            .takenAt())
                                    .min(Comparator.naturalOrder())
                                    .orElse(Instant.EPOCH),
                            readings.now());
                    HotPeriod known = rules.equals(strategy.rules()) ? periods.get(node) : null;
                    next.put(
                            node,
                            known == null
                                            || known.broken().isEmpty()
                                            || broken.isEmpty()
                                            || known.lapsed(sighting, readings)
                                    ? new HotPeriod(broken, sighting, sighting, Duration.ZERO, brakeOn)
                                    : known.followedBy(broken, sighting, brakeOn));
                });
        long measured = IntStream.range(0, readings.nodes().count())
                .filter(row -> measured(strategy.rules(), readings, row))
                .count();
        return new HotNodes(strategy.rules(), next, (int) measured);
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

    boolean contains(String node) {
        return periods.containsKey(node);
    }

    /** How far the node's readings are past the thresholds that they cross, in all. */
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
