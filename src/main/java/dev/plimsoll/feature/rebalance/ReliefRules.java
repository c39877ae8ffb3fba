package dev.plimsoll.feature.rebalance;

import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.model.PodInfo;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Which nodes are hot and whose pods leave them, for one Rebalancer or for memory relief.
 *
 * @param policy the TASPolicy, as namespace/name; empty for memory relief
 * @param descheduleStrategy a node is hot while it violates this
 * @param fault why these rules cannot work as they are set up
 * @param watches the nodes that can be hot
 * @param memoryPressure whether the kubelet is about to act, so that one reading is enough and Guaranteed pods go last
 */
record ReliefRules(
        String name,
        String policy,
        Optional<Strategy> descheduleStrategy,
        Optional<EvictionVerdict> fault,
        Duration hotFor,
        int maxPerMinute,
        double maxHotPercent,
        Predicate<String> watches,
        Predicate<PodInfo> covers,
        boolean memoryPressure) {}
