package dev.plimsoll.decide.placement;

import java.util.List;
import java.util.Set;

/** Rejects violating nodes, and taints them if the policy asks. */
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
    public Set<NodeMark> declares(Strategy strategy) {
        return strategy.taints() ? Set.of(NodeMark.TAINT) : Set.of();
    }

    @Override
    public List<DesiredMark> enforce(Strategy strategy, Readings readings) {
        return DesiredMark.forViolating(NodeMark.TAINT, strategy, readings);
    }
}
