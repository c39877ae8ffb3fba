package dev.plimsoll.feature.rebalance;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decide.placement.Deschedule;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.model.text.Json;
import java.time.Duration;
import java.util.Optional;

/**
 * A stored Rebalancer, checked.
 *
 * @param problem why the spec cannot be used, or empty
 */
public record RebalancerConfig(
        ObjectNode object, TasPolicyId policy, Duration hotFor, int maxPerMinute, String problem) {
    static RebalancerConfig of(ObjectNode object) {
        try {
            Rebalancer.Spec spec = Json.bind(object.path("spec"), Rebalancer.Spec.class, "spec");
            return new RebalancerConfig(object, policy(spec), hotFor(spec), maxPerMinute(spec), "");
        } catch (BadInputException e) {
            return new RebalancerConfig(
                    object, new TasPolicyId("", ""), Duration.ZERO, 0, String.valueOf(e.getMessage()));
        }
    }

    private static TasPolicyId policy(Rebalancer.Spec spec) {
        Rebalancer.PolicyReference policy = spec.policy();
        if (policy == null || policy.namespace() == null || policy.name() == null) {
            throw new BadInputException("spec.policy: a namespace and a name are required");
        }
        return new TasPolicyId(policy.namespace(), policy.name());
    }

    private static Duration hotFor(Rebalancer.Spec spec) {
        try {
            return Durations.parse(requireNonNullElse(spec.hotFor(), "2m"));
        } catch (BadInputException e) {
            throw new BadInputException("spec.hotFor: " + e.getMessage(), e);
        }
    }

    private static int maxPerMinute(Rebalancer.Spec spec) {
        int most = requireNonNullElse(spec.maxPerMinute(), Rebalancer.DEFAULT_PER_MINUTE);
        if (most < 0 || most > Rebalancer.MOST_PER_MINUTE) {
            throw new BadInputException("spec.maxPerMinute: must be from 0 to " + Rebalancer.MOST_PER_MINUTE);
        }
        return most;
    }

    String name() {
        return object.at("/metadata/name").asText();
    }

    /** {@code found} is the policy that it names. */
    ReliefRules rules(Optional<PlacementPolicy> found, PodFacts facts, double maxHotPercent) {
        Optional<Strategy> deschedule = found.flatMap(stored -> stored.strategy(Deschedule.NAME))
                .filter(strategy -> !strategy.rules().isEmpty());
        Optional<EvictionVerdict> fault = Optional.empty();
        if (!problem.isEmpty()) {
            fault = EvictionReason.INVALID_SPEC.stop(problem);
        } else if (deschedule.isEmpty()) {
            fault = (found.isEmpty() ? EvictionReason.NO_POLICY : EvictionReason.NO_DESCHEDULE_RULES)
                    .stop(policy.toString());
        }
        return new ReliefRules(
                name(),
                policy.toString(),
                deschedule,
                fault,
                hotFor,
                maxPerMinute,
                maxHotPercent,
                node -> true,
                pod -> facts.policyId(pod).equals(Optional.of(policy)),
                false);
    }
}
