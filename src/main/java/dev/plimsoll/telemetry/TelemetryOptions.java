package dev.plimsoll.telemetry;

import java.time.Duration;
import picocli.CommandLine.Option;

/** The flags of {@code serve} for metric sources. */
public final class TelemetryOptions {
    @Option(
            names = "--metric-timeout",
            paramLabel = "DURATION",
            description = "How long to wait for one metrics query (10s).")
    private Duration timeout = Duration.ofSeconds(10);

    Duration timeout() {
        return timeout;
    }
}
