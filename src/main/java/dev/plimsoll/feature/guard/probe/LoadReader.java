package dev.plimsoll.feature.guard.probe;

import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.PodLoad;
import io.vertx.core.buffer.Buffer;

/** Finds one metric in a reply as it arrives, so that many large replies at once need little memory. */
interface LoadReader {
    void feed(Buffer chunk);

    /** After the last chunk. */
    PodLoad finish();

    static LoadReader of(Guard guard) {
        return switch (guard.format()) {
            case PROMETHEUS -> new PrometheusTextReader(guard.metric());
            case UNIFFLE -> new UniffleJsonReader(guard.metric());
        };
    }
}
