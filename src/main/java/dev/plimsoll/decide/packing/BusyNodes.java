package dev.plimsoll.decide.packing;

import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.decide.eviction.Workloads;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What the relief of a pool leaves for its next pass.
 *
 * @param hotSince for the nodes that are over a threshold for relief
 * @param departures the evicted pods that their nodes' readings may still show
 * @param roomAskedAt when a node was last asked for
 * @param ahead and {@code workloads}: as last worked out, which only saves time
 */
public record BusyNodes(
        Map<String, Instant> hotSince,
        List<Departure> departures,
        EvictionHistory history,
        Instant roomAskedAt,
        Map<String, NodeLoads.Ahead> ahead,
        Workloads workloads) {

    public static final BusyNodes NONE =
            new BusyNodes(Map.of(), List.of(), EvictionHistory.EMPTY, Instant.MIN, Map.of(), Workloads.NONE);

    /** How long a node that was asked for is awaited. Cloud nodes take a few minutes. */
    private static final Duration NODE_START = Duration.ofMinutes(5);

    /** {@code share} of the node's real size left it. */
    public record Departure(String node, Pressure pressure, double share, Instant at) {}

    boolean awaitsRoom(Instant now) {
        return roomAskedAt.plus(NODE_START).isAfter(now);
    }

    /** Whether a pass may do something before the next reading. */
    public boolean waiting(Instant now) {
        return active(now)
                || hotSince.values().stream()
                        .anyMatch(since ->
                                since.plus(Pressure.CPU_NOW.waitBeforeRelief()).isAfter(now));
    }

    /** Whether pods are being moved, or room is being made for them. */
    public boolean active(Instant now) {
        return awaitsRoom(now) || PoolMoves.underWay(history);
    }
}
