package dev.plimsoll.decide.placement;

import java.util.List;
import java.util.Set;

/** Labels violating nodes {@code POLICY=violating}. */
public final class Deschedule implements StrategyType.Enforceable {
    public static final String NAME = "deschedule";

    /** The label that this policy's violating nodes carry. */
    public static NodeMark label(TasPolicyId policy) {
        return new NodeMark(policy.name(), "violating");
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> problems(Strategy strategy) {
        return label(strategy.policy()).legal()
                ? List.of()
                : List.of("sets no label, as the policy's name is over 63 characters");
    }

    @Override
    public Set<NodeMark> declares(Strategy strategy) {
        NodeMark label = label(strategy.policy());
        // TAS before v0.4.0 wrote "null" instead of removing the label.
        return label.legal() ? Set.of(label, new NodeMark(label.key(), "null")) : Set.of();
    }

    @Override
    public List<DesiredMark> enforce(Strategy strategy, Readings readings) {
        return DesiredMark.forViolating(label(strategy.policy()), strategy, readings);
    }
}
