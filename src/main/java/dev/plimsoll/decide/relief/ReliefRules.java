package dev.plimsoll.decide.relief;

import dev.plimsoll.decide.eviction.EvictionVerdict;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Which nodes are hot and whose pods leave them, for one Rebalancer or for memory relief.
 *
 * @param uid differs for a Rebalancer that is made again, which then waits for {@code hotFor} again
 * @param fault why these rules cannot work as they are set up
 * @param watches the nodes that can be hot
 * @param memoryPressure whether the kubelet is about to act, so that one reading is enough and Guaranteed pods go last
 */
public record ReliefRules(
        String name,
        String uid,
        Threshold threshold,
        Optional<EvictionVerdict> fault,
        Duration hotFor,
        int maxPerMinute,
        double maxHotPercent,
        Predicate<NodeInfo> watches,
        Predicate<PodInfo> covers,
        boolean memoryPressure) {}
