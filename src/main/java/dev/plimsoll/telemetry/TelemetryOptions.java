package dev.plimsoll.telemetry;

import dev.plimsoll.runtime.config.ByteSizeConverter;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The flags of {@code serve} for metric sources. */
public final class TelemetryOptions {
    @Option(
            names = "--metric-timeout",
            paramLabel = "DURATION",
            description = "How long to wait for one metrics query (10s).")
    private Duration timeout = Duration.ofSeconds(10);

    @Option(
            names = "--max-metric-reply",
            paramLabel = "SIZE",
            converter = ByteSizeConverter.class,
            description = "The largest reply that Prometheus may give (32Mi).")
    private int replyLimit = 32 << 20;

    public int replyLimit() {
        return replyLimit;
    }

    public Duration timeout() {
        return timeout;
    }
}
