package dev.plimsoll.cli;

import static dev.plimsoll.runtime.config.Feature.EVALUATION;
import static dev.plimsoll.runtime.config.Feature.GUARD;
import static dev.plimsoll.runtime.config.Feature.OVERCOMMIT;
import static dev.plimsoll.runtime.config.Feature.PLACEMENT;
import static dev.plimsoll.runtime.config.Feature.REBALANCE;
import static dev.plimsoll.runtime.config.Feature.RESOURCESETS;

import dev.plimsoll.runtime.config.Feature;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Which features need each file of {@code kubernetes/base/rbac}. {@code install} leaves out those that none needs. */
final class FeatureRights {
    private static final Set<Feature> ANY = Set.of(Feature.values());

    static final Map<String, Set<Feature>> NEEDED_BY = Map.ofEntries(
            Map.entry("rbac/core.yaml", ANY),
            Map.entry("rbac/console.yaml", ANY),
            Map.entry("rbac/viewer.yaml", ANY),
            Map.entry("rbac/admission.yaml", Set.of(OVERCOMMIT, GUARD)),
            Map.entry("rbac/telemetry.yaml", Set.of(PLACEMENT, OVERCOMMIT, REBALANCE)),
            Map.entry("rbac/taint.yaml", Set.of(PLACEMENT, OVERCOMMIT, REBALANCE)),
            Map.entry("rbac/brake.yaml", Set.of(OVERCOMMIT, REBALANCE)),
            Map.entry("rbac/placement.yaml", Set.of(PLACEMENT, REBALANCE)),
            Map.entry("rbac/overcommit.yaml", Set.of(OVERCOMMIT)),
            Map.entry("rbac/rebalance.yaml", Set.of(REBALANCE)),
            Map.entry("rbac/guard.yaml", Set.of(GUARD)),
            Map.entry("rbac/evaluation.yaml", Set.of(EVALUATION, RESOURCESETS)),
            Map.entry("rbac/resourcesets.yaml", Set.of(RESOURCESETS)));

    private FeatureRights() {}

    /** {@code file} is as the kustomization lists it. What grants no rights is always needed. */
    static boolean needed(String file, Predicate<Feature> enabled) {
        return NEEDED_BY.getOrDefault(file, ANY).stream().anyMatch(enabled);
    }
}
