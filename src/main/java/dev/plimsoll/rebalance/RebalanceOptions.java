package dev.plimsoll.rebalance;

import dev.plimsoll.cluster.BadInputException;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The flags of {@code serve} for rebalancing. */
public final class RebalanceOptions {
    @Option(
            names = "--rebalance-backoff",
            paramLabel = "DURATION",
            description =
                    "How long a workload is left alone after a move that did not help; it doubles with each repeat (30m).")
    private Duration backoff = Duration.ofMinutes(30);

    @Option(
            names = "--max-hot-percent",
            paramLabel = "N",
            description = "No pod is evicted while more than this share of the measured nodes is hot (50).")
    private double maxHotPercent = 50;

    /** Throws a {@link BadInputException} that names a flag whose value cannot work. */
    public void validate() {
        if (!(maxHotPercent >= 0 && maxHotPercent <= 100)) {
            throw new BadInputException("--max-hot-percent must be from 0 to 100");
        }
        if (backoff.toSeconds() < 1 || backoff.toDays() > 30) {
            throw new BadInputException("--rebalance-backoff must be from 1s to 720h");
        }
    }

    Duration backoff() {
        return backoff;
    }

    double maxHotPercent() {
        return maxHotPercent;
    }
}
