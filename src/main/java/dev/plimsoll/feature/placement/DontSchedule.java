package dev.plimsoll.feature.placement;

import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;

/** Rejects violating nodes, and taints them if the policy asks. */
@Singleton
public final class DontSchedule implements StrategyType.Filtering, StrategyType.Enforceable {
    public static final String NAME = "dontschedule";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Finding> reject(Strategy strategy, Readings readings) {
        return readings.violations(strategy, strategy.policy().name());
    }

    @Override
    public Set<Mark> declares(Strategy strategy) {
        return strategy.taints() ? Set.of(Mark.TAINT) : Set.of();
    }

    @Override
    public List<Earning> enforce(Strategy strategy, Readings readings) {
        return Earning.forViolating(Mark.TAINT, strategy, readings);
    }
}
