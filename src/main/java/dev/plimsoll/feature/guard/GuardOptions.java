package dev.plimsoll.feature.guard;

import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.config.ByteSizeConverter;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The flags of {@code serve} for deletion guards. */
public final class GuardOptions {
    private static final Duration LONGEST_PROBE = Duration.ofSeconds(20);

    @Option(
            names = "--probe-timeout",
            paramLabel = "DURATION",
            description = "How long a guarded pod has to say how busy it is (2s).")
    private Duration probeTimeout = Duration.ofSeconds(2);

    @Option(
            names = "--max-probe-reply",
            paramLabel = "SIZE",
            converter = ByteSizeConverter.class,
            description = "The largest reply that a guarded pod may give (8Mi).")
    private int replyLimit = 8 << 20;

    @Option(
            names = "--forget-draining-after",
            paramLabel = "DURATION",
            description =
                    "A pod loses its draining label and timers after this long with no attempt to delete it (20m).")
    private Duration forgetAfter = Duration.ofMinutes(20);

    @Option(
            names = "--max-guard-wait",
            paramLabel = "DURATION",
            description = "A DeletionGuard's maxWait counts as at most this (24h).")
    private Duration longestWait = Duration.ofDays(1);

    /** Throws a {@link BadInputException} that names a flag whose value cannot work. */
    public void validate() {
        if (probeTimeout.toMillis() < 1 || probeTimeout.compareTo(LONGEST_PROBE) > 0) {
            throw new BadInputException("--probe-timeout must be from 1ms to 20s, to end inside the webhook's timeout");
        }
        if (longestWait.toSeconds() < 1) {
            throw new BadInputException("--max-guard-wait must be at least 1s");
        }
        if (forgetAfter.toSeconds() < 1) {
            throw new BadInputException("--forget-draining-after must be at least 1s");
        }
    }

    Duration probeTimeout() {
        return probeTimeout;
    }

    Duration longestWait() {
        return longestWait;
    }

    int replyLimit() {
        return replyLimit;
    }

    Duration forgetAfter() {
        return forgetAfter;
    }
}
