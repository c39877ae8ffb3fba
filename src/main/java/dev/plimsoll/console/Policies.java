package dev.plimsoll.console;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.api.ResourceSet;
import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.feature.evaluation.Evaluations;
import dev.plimsoll.feature.evaluation.PolicyState;
import dev.plimsoll.feature.evaluation.policy.PolicyKind;
import dev.plimsoll.feature.guard.GuardFeature;
import dev.plimsoll.feature.overcommit.OvercommitFeature;
import dev.plimsoll.feature.placement.Placement;
import dev.plimsoll.feature.rebalance.RebalanceFeature;
import dev.plimsoll.feature.resourcesets.ResourceSetsFeature;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.Watch;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Policies of every kind, with their state. */
@ApplicationScoped
class Policies {
    private static final String NO_STATUS = "No status";

    private final Fleet fleet;
    private final Placement placement;
    private final Evaluations evaluations;
    private final OnDemand onDemand;
    private final Settings settings;

    Policies(Fleet fleet, Placement placement, Evaluations evaluations, OnDemand onDemand, Settings settings) {
        this.fleet = fleet;
        this.placement = placement;
        this.evaluations = evaluations;
        this.onDemand = onDemand;
        this.settings = settings;
    }

    List<PolicySummary> all() {
        onDemand.requireCluster();
        List<PolicySummary> all = new ArrayList<>();
        fleet.policies().forEach(policy -> all.add(placing(policy)));
        // All are opened before any is waited for.
        List<Watch<PolicySummary>> watches = ImmutableMap.of(
                        OvercommitFeature.NAME,
                        NodeOvercommitConfig.TYPE,
                        RebalanceFeature.NAME,
                        Rebalancer.TYPE,
                        GuardFeature.NAME,
                        DeletionGuard.TYPE,
                        ResourceSetsFeature.NAME,
                        ResourceSet.TYPE)
                .entrySet()
                .stream()
                .filter(kind -> settings.enabled(kind.getKey()))
                .map(kind -> onDemand.statuses(kind.getValue()))
                .toList();
        watches.forEach(watch -> OnDemand.settled(watch).values().stream()
                .sorted(Comparator.comparing(PolicySummary::name))
                .forEach(all::add));
        evaluations.policies().forEach(policy -> all.add(evaluated(policy)));
        return all;
    }

    private PolicySummary placing(PlacementPolicy policy) {
        TasPolicy.Status status = placement.status(policy);
        return new PolicySummary(
                TasPolicy.TYPE.kind(),
                policy.id().toString(),
                status.compliance(),
                !status.violations().isEmpty()
                        || !status.missingMetrics().isEmpty()
                        || !policy.problems().isEmpty(),
                status.message());
    }

    /** From the Ready condition that the lease holder wrote. */
    static PolicySummary stored(ResourceType type, JsonNode object) {
        String name = type.of(object).key();
        return object.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asText().equals("Ready"))
                .findFirst()
                .map(ready -> new PolicySummary(
                        type.kind(),
                        name,
                        ready.path("reason").asText(),
                        !ready.path("status").asText().equals("True"),
                        ready.path("message").asText()))
                .orElseGet(() ->
                        new PolicySummary(type.kind(), name, NO_STATUS, false, "no condition has been written to it"));
    }

    private static PolicySummary evaluated(PolicyState policy) {
        boolean degraded = !policy.degraded().isEmpty();
        String state =
                switch (policy.stage()) {
                    case PENDING -> "Pending";
                    case FAILED -> "Failed";
                    case EVALUATED ->
                        degraded ? "Degraded" : policy.kind() == PolicyKind.HEALTH_CHECK ? "Passing" : "Evaluated";
                };
        List<String> parts = new ArrayList<>(List.of(policy.summary()));
        if (degraded) {
            parts.add("degraded: " + Names.few(policy.degraded()));
        }
        if (policy.brake()) {
            parts.add("can put the brake on");
        }
        parts.addAll(policy.warnings());
        return new PolicySummary(
                policy.kind().toString(),
                policy.name(),
                state,
                degraded || policy.stage() == PolicyState.Stage.FAILED,
                String.join("; ", parts));
    }
}
