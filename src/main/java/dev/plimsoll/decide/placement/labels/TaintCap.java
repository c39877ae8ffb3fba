package dev.plimsoll.decide.placement.labels;

import static java.util.stream.Collectors.toSet;

import dev.plimsoll.decide.placement.Readings;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Which hot nodes get the taint when not all may: the hottest. A node gives its taint up only after others have been
 * clearly hotter for a while, so that noisy readings do not move it around.
 *
 * @param outrankedSince for each node that keeps the taint although others are hotter, since when they are
 */
record TaintCap(Set<String> tainted, Map<String, Instant> outrankedSince) {
    /** As a share of the threshold: four points where that is 80. */
    private static final double MARGIN = 0.05;

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** {@code excess} is as {@link Readings#excess} gives it. */
    record HotNode(String name, boolean tainted, double excess) {}

    static TaintCap choose(List<HotNode> hot, int most, Map<String, Instant> outrankedBefore, Instant now) {
        List<HotNode> ranked = hot.stream()
                .sorted(Comparator.comparingDouble((HotNode node) -> -node.excess() - (node.tainted() ? MARGIN : 0))
                        .thenComparing(node -> !node.tainted())
                        .thenComparing(HotNode::name))
                .toList();
        Map<String, Instant> outrankedSince = new HashMap<>();
        Set<String> keeping = new HashSet<>();
        for (int rank = 0; rank < ranked.size(); rank++) {
            HotNode node = ranked.get(rank);
            Instant since = outrankedBefore.getOrDefault(node.name(), now);
            if (node.tainted() && rank >= most) {
                outrankedSince.put(node.name(), since);
            }
            if (node.tainted() && (rank < most || now.isBefore(since.plus(PATIENCE)))) {
                keeping.add(node.name());
            }
        }
        List<String> names = ranked.stream().map(HotNode::name).toList();
        return new TaintCap(
                Stream.concat(names.stream().filter(keeping::contains), names.stream())
                        .distinct()
                        .limit(most)
                        .collect(toSet()),
                outrankedSince);
    }
}
