package dev.plimsoll.feature.rebalance;

import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decide.relief.MemoryRelief;
import dev.plimsoll.model.text.BadInputException;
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

    @Option(
            names = "--memory-relief-percent",
            paramLabel = "N",
            description =
                    "Pods are moved off a node whose memory is inflated once it uses more of its real memory than this; 0 turns that off (90).")
    private int memoryReliefPercent = 90;

    @Option(
            names = "--memory-relief-per-minute",
            paramLabel = "N",
            description = "The most evictions by memory relief in any minute. With 0 it only taints and reports (10).")
    private int memoryReliefPerMinute = Rebalancer.DEFAULT_PER_MINUTE;

    /** Throws a {@link BadInputException} that names a flag whose value cannot work. */
    public void validate() {
        if (!(maxHotPercent >= 0 && maxHotPercent <= 100)) {
            throw new BadInputException("--max-hot-percent must be from 0 to 100");
        }
        if (memoryReliefPercent < 0 || memoryReliefPercent > 100) {
            throw new BadInputException("--memory-relief-percent must be from 0 to 100");
        }
        if (memoryReliefPerMinute < 0 || memoryReliefPerMinute > Rebalancer.MOST_PER_MINUTE) {
            throw new BadInputException("--memory-relief-per-minute must be from 0 to " + Rebalancer.MOST_PER_MINUTE);
        }
        if (backoff.toSeconds() < 1 || backoff.toDays() > 30) {
            throw new BadInputException("--rebalance-backoff must be from 1s to 720h");
        }
    }

    Duration backoff() {
        return backoff;
    }

    MemoryRelief memoryRelief() {
        return new MemoryRelief(memoryReliefPercent, memoryReliefPerMinute);
    }

    double maxHotPercent() {
        return maxHotPercent;
    }
}
