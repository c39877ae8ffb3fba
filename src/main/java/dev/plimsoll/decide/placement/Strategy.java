package dev.plimsoll.decide.placement;

import java.time.Duration;
import java.util.List;
import java.util.Set;

/**
 * One entry of a policy's {@code strategies}. Its type gives it behaviour.
 *
 * @param holdFor how long its labels and taint outlast its rules
 * @param taints whether the policy asks for the taint and may have it
 */
public record Strategy(
        StrategyType type, TasPolicyId policy, List<Rule> rules, boolean allOf, Duration holdFor, boolean taints) {
    /** The rules that count: all of them, but for a strategy that only scores. */
    public List<Rule> rulesInUse() {
        return type instanceof StrategyType.Scoring && !rules.isEmpty() ? rules.subList(0, 1) : rules;
    }

    /** Every mark that it could set. */
    public Set<NodeMark> declared() {
        return type instanceof StrategyType.Enforceable enforceable ? enforceable.declares(this) : Set.of();
    }

    /** Names it in messages: {@code default/cool-nodes deschedule}. */
    public String describe() {
        return policy + " " + type.name();
    }
}
