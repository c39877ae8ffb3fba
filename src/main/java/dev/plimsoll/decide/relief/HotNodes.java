package dev.plimsoll.decide.relief;

import dev.plimsoll.api.Move;
import dev.plimsoll.decide.eviction.MoveTracker;
import dev.plimsoll.decide.placement.Rule;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which nodes are hot, and since when. Losing it is safe: every node then waits {@code hotFor} again.
 *
 * @param threshold what the periods were measured against
 * @param periods by node name
 * @param measuredNodes how many nodes have a fresh reading of any of its metrics
 */
record HotNodes(Threshold threshold, SortedMap<String, HotPeriod> periods, int measuredNodes) {
    static final HotNodes NONE = new HotNodes(Threshold.NONE, Collections.emptySortedMap(), 0);

    HotNodes next(ClusterSnapshot cluster, ReliefRules rules, boolean brakeOn) {
        Threshold now = rules.threshold();
        Map<String, HotPeriod> known = threshold.rules().equals(now.rules()) ? periods : Map.of();
        SortedMap<String, HotPeriod> next = new TreeMap<>();
        int measured = 0;
        for (NodeInfo node : cluster.nodes().values()) {
            String name = node.name();
            measured += now.measured(cluster, name) ? 1 : 0;
            if (rules.watches().test(node)
                    && !now.broken(rule ->
                                    Threshold.breaking(cluster, rule, name).isPresent())
                            .isEmpty()) {
                next.put(name, follow(cluster, now, name, known.get(name), brakeOn));
            }
        }
        return new HotNodes(now, Collections.unmodifiableSortedMap(next), measured);
    }

    private static HotPeriod follow(
            ClusterSnapshot cluster, Threshold threshold, String node, @Nullable HotPeriod known, boolean brakeOn) {
        List<Rule> broken = threshold.broken(rule ->
                Threshold.breaking(cluster, rule, node).filter(Reading::dated).isPresent());
        Instant takenAt = broken.stream()
                .map(rule -> cluster.reading(rule.metric(), node).orElseThrow().takenAt())
                .min(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
        HotPeriod.Observation seen = new HotPeriod.Observation(takenAt, cluster.now());
        return known == null || known.broken().isEmpty() || broken.isEmpty() || known.lapsed(seen, cluster)
                ? new HotPeriod(broken, seen, seen, Duration.ZERO, brakeOn)
                : known.followedBy(broken, seen, brakeOn);
    }

    boolean contains(String node) {
        return periods.containsKey(node);
    }

    /** A move has helped once a reading taken after it shows its node cooler. */
    MoveTracker.Goal goal(ClusterSnapshot cluster) {
        return new MoveTracker.Goal() {
            @Override
            public boolean avoids(String node) {
                return contains(node);
            }

            @Override
            public Optional<Boolean> helped(Move move) {
                HotPeriod period = periods.get(move.node());
                if (period == null) {
                    return threshold.measured(cluster, move.node()) ? Optional.of(true) : Optional.empty();
                }
                return move.shownBy(period.last().takenAt())
                        ? Optional.of(threshold.excess(cluster, move.node()) < move.excess())
                        : Optional.empty();
            }
        };
    }
}
