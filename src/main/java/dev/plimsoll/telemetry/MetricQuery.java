package dev.plimsoll.telemetry;

import dev.plimsoll.model.PodEffect;

/** How to fetch one metric. Equal queries keep their readings when the configuration is read again. */
public interface MetricQuery {
    /** For people. */
    String source();

    PodEffect perPod();

    /** Blocks, for a bounded time. Throws a {@link SourceException} or an {@code ApiException} on failure. */
    QueryResult fetch(RefreshRound round);

    /** False puts the refresh off, where it would fail for lack of something that is still loading. */
    default boolean ready() {
        return true;
    }

    /** Whether one reply has all of its source's metrics. Announcing them together spares every feature a pass. */
    default boolean sharesRequest() {
        return false;
    }

    /** Whether the last of several series for a node counts, rather than none of them. */
    default boolean lastSeriesWins() {
        return false;
    }
}
