package dev.plimsoll.feature.guard;

import io.vertx.core.buffer.Buffer;

/** Finds one metric in a reply as it arrives, so that many large replies at once need little memory. */
interface LoadReader {
    void feed(Buffer chunk);

    /** After the last chunk. */
    Load finish();

    static LoadReader of(Guard guard) {
        return switch (guard.format()) {
            case PROMETHEUS -> new PrometheusTextReader(guard.metric());
            case UNIFFLE -> new UniffleJsonReader(guard.metric());
        };
    }
}
