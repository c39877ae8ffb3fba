package dev.plimsoll.replay;

import com.google.common.collect.Comparators;
import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.overcommit.OvercommitConfig;
import dev.plimsoll.decide.overcommit.OvercommitDecider;
import dev.plimsoll.decide.overcommit.OvercommitInputs;
import dev.plimsoll.decide.overcommit.OvercommitState;
import dev.plimsoll.decide.overcommit.load.DynamicRatio;
import dev.plimsoll.decide.overcommit.load.RatioTiming;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.simulate.SimulatedPolicy;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A NodeOvercommitConfig with {@code spec.dynamic}, from a static ratio of 1, through the controller's own decisions. */
final class OvercommitPolicy implements SimulatedPolicy {
    private static final String POOL = "replay";
    private static final int FEWEST_READINGS_IN_WINDOW = 12;

    private final OvercommitInputs inputs;
    private OvercommitState state = OvercommitState.EMPTY;

    OvercommitPolicy(Inflation inflation, Duration step, Duration lag) {
        RatioTiming usual =
                RatioTiming.of(new Settings().period(), step.multipliedBy(3).plus(lag));
        // A short window would hold too few of a coarse trace's readings to estimate anything.
        Duration window = Comparators.max(inflation.window(), step.multipliedBy(FEWEST_READINGS_IN_WINDOW));
        Map<ResourceName, DynamicRatio> dynamic = new EnumMap<>(ResourceName.class);
        inflation
                .resources()
                .forEach(resource -> dynamic.put(
                        resource, new DynamicRatio(BigDecimal.ONE, inflation.maxRatio(), inflation.target())));
        inputs = new OvercommitInputs(
                Map.of(POOL, new OvercommitConfig(POOL, Map.of(), dynamic, true)),
                Map.of(),
                List.of(),
                true,
                true,
                new RatioTiming(usual.riseEvery(), window, usual.maxAge(), usual.staleAfter()),
                Duration.ZERO);
    }

    @Override
    public Map<String, String> nodeLabels() {
        return Map.of(SizeRecord.POOL, POOL);
    }

    @Override
    public List<Action> pass(ClusterSnapshot cluster) {
        Decision<OvercommitState> decision = new OvercommitDecider().decide(cluster, inputs, state);
        state = decision.state();
        return decision.actions();
    }
}
