package dev.plimsoll.feature.overcommit;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.decide.overcommit.load.RatioTiming;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.config.Settings;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code serve} for overcommit. */
public final class OvercommitOptions {
    @Option(
            names = "--max-overcommit-ratio",
            paramLabel = "RATIO",
            description = "The highest ratio that a NodeOvercommitConfig may ask for (${DEFAULT-VALUE}).")
    private BigDecimal maxRatio = BigDecimal.TEN;

    @Option(
            names = "--overcommit-rise-every",
            paramLabel = "DURATION",
            description = "Time between rises of a dynamic CPU ratio (12 periods). Memory takes four times as long.")
    private @Nullable Duration riseEvery;

    @Option(
            names = "--overcommit-window",
            paramLabel = "DURATION",
            description =
                    "How long a node that stayed above its CPU target keeps its lower ratio (720 periods). Memory: four times as long.")
    private @Nullable Duration window;

    @Option(
            names = "--overcommit-stale-after",
            paramLabel = "DURATION",
            description =
                    "Time with no readings until a dynamic ratio falls back, and until a cap from Katalyst's agent expires (5 times --max-metric-age).")
    private @Nullable Duration staleAfter;

    @Option(
            names = "--daemonset-grace",
            paramLabel = "DURATION",
            description = "How long a node that is stepping down keeps the room of a DaemonSet pod that has left (2m).")
    private Duration daemonSetGrace = Duration.ofMinutes(2);

    /** Throws a {@link BadInputException} that names a flag whose value cannot work. */
    public void validate(Settings settings) {
        if (maxRatio.compareTo(BigDecimal.ONE) < 0 || maxRatio.compareTo(BigDecimal.valueOf(1000)) > 0) {
            throw new BadInputException("--max-overcommit-ratio must be from 1 to 1000");
        }
        RatioTiming timing = timing(settings);
        if (timing.riseEvery().isZero() || timing.window().compareTo(timing.riseEvery()) < 0) {
            throw new BadInputException(
                    "--overcommit-rise-every must be above 0, and no longer than --overcommit-window");
        }
    }

    BigDecimal maxRatio() {
        return maxRatio;
    }

    Duration daemonSetGrace() {
        return daemonSetGrace;
    }

    RatioTiming timing(Settings settings) {
        RatioTiming usual = RatioTiming.of(settings.period(), settings.maxMetricAge());
        return new RatioTiming(
                requireNonNullElse(riseEvery, usual.riseEvery()),
                requireNonNullElse(window, usual.window()),
                usual.maxAge(),
                requireNonNullElse(staleAfter, usual.staleAfter()));
    }
}
