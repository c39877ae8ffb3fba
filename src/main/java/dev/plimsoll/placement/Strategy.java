package dev.plimsoll.placement;

import java.time.Duration;
import java.util.List;

/**
 * One entry of a policy's {@code strategies}. Its type gives it behaviour.
 *
 * @param holdFor how long its labels and taint outlast its rules
 * @param taints whether the policy asks for the taint and may have it
 */
public record Strategy(
        StrategyType type, PolicyId policy, List<Rule> rules, boolean allOf, Duration holdFor, boolean taints) {
    /** The rules that count: all of them, but for a strategy that only scores. */
    public List<Rule> rulesInUse() {
        return type instanceof StrategyType.Scoring && !rules.isEmpty() ? rules.subList(0, 1) : rules;
    }

    /** The registry's equality, under which a strategy with no rules equals nothing. */
    boolean sameAs(Strategy other) {
        return !rules.isEmpty()
                && type.name().equals(other.type.name())
                && policy.equals(other.policy)
                && identity().equals(other.identity());
    }

    private List<Rule> identity() {
        return type.readsLabels()
                ? rules
                : rules.stream()
                        .map(rule -> new Rule(rule.metric(), rule.operator(), rule.target()))
                        .toList();
    }

    /** Names it in messages: {@code default/cool-nodes deschedule}. */
    public String describe() {
        return policy + " " + type.name();
    }
}
