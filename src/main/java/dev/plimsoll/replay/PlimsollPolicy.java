package dev.plimsoll.replay;

import com.google.common.collect.Comparators;
import dev.plimsoll.decide.overcommit.load.DynamicRatio;
import dev.plimsoll.decide.overcommit.load.LoadHistory;
import dev.plimsoll.decide.overcommit.load.RatioTiming;
import dev.plimsoll.model.Reading;
import dev.plimsoll.runtime.config.Settings;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;

/** The controller's own code from a static ratio of 1, with one reading an interval. */
final class PlimsollPolicy implements RatioPolicy {
    private static final int FEWEST_READINGS_IN_WINDOW = 12;

    private final DynamicRatio dynamic;
    private final RatioTiming timing;
    private LoadHistory history;
    private BigDecimal beforeSpike = BigDecimal.ONE;
    private BigDecimal ratio = BigDecimal.ONE;

    PlimsollPolicy(Scenario scenario, Duration step) {
        dynamic = new DynamicRatio(BigDecimal.ONE, scenario.maxRatio(), scenario.target());
        RatioTiming usual = RatioTiming.of(new Settings().period(), step.multipliedBy(2));
        // A short window would hold too few of a coarse trace's samples to estimate anything.
        Duration window = Comparators.max(
                Duration.ofMinutes(scenario.windowMinutes()), step.multipliedBy(FEWEST_READINGS_IN_WINDOW));
        timing = new RatioTiming(usual.riseEvery(), window, usual.maxAge(), usual.staleAfter());
        history = LoadHistory.empty(scenario.resource(), Instant.EPOCH);
    }

    @Override
    public BigDecimal ratio() {
        return ratio;
    }

    @Override
    public void observe(Instant at, double used, double requested) {
        history = history.with(
                new Reading(BigDecimal.valueOf(100 * used), 100 * used, at, true), requested, ratio, timing);
        DynamicRatio.Move move = dynamic.next(beforeSpike, history, timing, at);
        beforeSpike = move.ratio();
        ratio = dynamic.duringSpike(move, ratio, history).ratio();
    }
}
