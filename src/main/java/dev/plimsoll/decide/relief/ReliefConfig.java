package dev.plimsoll.decide.relief;

import dev.plimsoll.decide.eviction.EvictionGate;
import dev.plimsoll.decide.eviction.MoveTracker;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.model.PodInfo;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What relief is asked to do, and what it needs to know beyond a snapshot.
 *
 * @param rules in the order in which they get room on other nodes
 * @param memoryRelief comes before them, as it is the most urgent
 * @param expected the readings plus the pods placed since
 * @param extenderPolicy the policy by which the extender filters a pod's nodes, if the pod's scheduler calls it
 * @param period the time between readings
 */
public record ReliefConfig(
        List<ReliefRules> rules,
        Optional<MemoryRelief> memoryRelief,
        EvictionGate gate,
        MoveTracker tracker,
        Readings expected,
        Function<PodInfo, Optional<PlacementPolicy>> extenderPolicy,
        Duration period) {}
