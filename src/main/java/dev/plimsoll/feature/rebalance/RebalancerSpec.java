package dev.plimsoll.feature.rebalance;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decide.eviction.EvictionReason;
import dev.plimsoll.decide.eviction.EvictionVerdict;
import dev.plimsoll.decide.placement.Deschedule;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.relief.ReliefRules;
import dev.plimsoll.decide.relief.Threshold;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.model.text.Json;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/** A Rebalancer's spec, checked. */
record RebalancerSpec(TasPolicyId policy, Duration hotFor, int maxPerMinute) {
    static Parsed<RebalancerSpec> parse(JsonNode object) {
        return Parsed.of(Rebalancer.TYPE, object, whole -> {
            Rebalancer.Spec spec = Json.bind(whole.path("spec"), Rebalancer.Spec.class, "spec");
            return new RebalancerSpec(policy(spec), hotFor(spec), maxPerMinute(spec));
        });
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

    /** {@code policyOf} gives the policy that a pod names. */
    static ReliefRules rules(
            Parsed<RebalancerSpec> rebalancer,
            Function<TasPolicyId, Optional<PlacementPolicy>> policies,
            Function<PodInfo, Optional<TasPolicyId>> policyOf,
            double maxHotPercent) {
        Optional<RebalancerSpec> spec = rebalancer.spec();
        Optional<TasPolicyId> id = spec.map(RebalancerSpec::policy);
        Optional<PlacementPolicy> policy = id.flatMap(policies);
        Threshold threshold = policy.flatMap(found -> found.strategy(Deschedule.NAME))
                .map(strategy -> new Threshold(strategy.rules(), strategy.allOf()))
                .orElse(Threshold.NONE);
        Optional<EvictionVerdict> fault = Optional.empty();
        if (id.isEmpty()) {
            fault = EvictionReason.INVALID_SPEC.stop(rebalancer.problem());
        } else if (threshold.rules().isEmpty()) {
            fault = (policy.isEmpty() ? EvictionReason.NO_POLICY : EvictionReason.NO_DESCHEDULE_RULES)
                    .stop(id.get().toString());
        }
        return new ReliefRules(
                rebalancer.name(),
                rebalancer.uid(),
                threshold,
                fault,
                spec.map(RebalancerSpec::hotFor).orElse(Duration.ZERO),
                spec.map(RebalancerSpec::maxPerMinute).orElse(0),
                maxHotPercent,
                node -> true,
                pod -> id.isPresent() && policyOf.apply(pod).equals(id),
                false);
    }
}
