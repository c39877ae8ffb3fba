package dev.plimsoll.telemetry;

import dev.plimsoll.model.PodEffect;

/** How to fetch one metric. Equal queries keep their readings when the configuration is read again. */
interface Query {
    String source();

    PodEffect perPod();

    /** Blocks, for a bounded time. Throws a {@link SourceException} or an {@link ApiException} on failure. */
    Fetched fetch(Round round);

    /** Whether the last of several series for a node counts, rather than none of them. */
    default boolean lastSeriesWins() {
        return false;
    }
}
