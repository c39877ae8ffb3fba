package dev.plimsoll.decide.placement;

import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A stored TASPolicy, checked. What cannot be used is left out and named in {@code problems}; the rest applies.
 *
 * @param object only what identifies it, and its status
 * @param denyMissing whether nodes without a fresh reading are rejected
 * @param overLimit whether a limit is among the problems
 */
public record PlacementPolicy(
        ObjectNode object,
        TasPolicyId id,
        List<Strategy> strategies,
        boolean denyMissing,
        List<String> problems,
        boolean overLimit) {
    /** The pod label that names a policy in the pod's namespace. */
    public static final String POD_LABEL = "telemetry-policy";

    /** Creation times are in whole seconds, so names break ties. One that is not stored yet is the youngest. */
    public static final Comparator<PlacementPolicy> OLDEST_FIRST = Comparator.comparing((PlacementPolicy policy) ->
                    policy.object.path("metadata").path("creationTimestamp").asText("never"))
            .thenComparing(PlacementPolicy::id);

    /** Within all limits. */
    public PlacementPolicy(
            ObjectNode object, TasPolicyId id, List<Strategy> strategies, boolean denyMissing, List<String> problems) {
        this(object, id, strategies, denyMissing, problems, false);
    }

    /** None of it applies, because of a limit. */
    public PlacementPolicy refused(String why) {
        return new PlacementPolicy(
                object, id, List.of(), false, List.of("TASPolicy " + id + " is not applied: " + why), true);
    }

    public PlacementPolicy with(List<String> moreProblems, boolean ofLimit) {
        List<String> all =
                Stream.concat(moreProblems.stream(), problems.stream()).toList();
        return new PlacementPolicy(object, id, strategies, denyMissing, all, overLimit || ofLimit);
    }

    public Optional<Strategy> strategy(String type) {
        return strategies.stream()
                .filter(strategy -> strategy.type().name().equals(type))
                .findFirst();
    }

    /** Every metric that it uses. */
    public SortedSet<String> metrics() {
        return metricsOf(type -> true);
    }

    /** The metrics that the extender's answers depend on. */
    public SortedSet<String> schedulingMetrics() {
        return metricsOf(type -> type instanceof StrategyType.Filtering || type instanceof StrategyType.Scoring);
    }

    private SortedSet<String> metricsOf(Predicate<StrategyType> types) {
        return strategies.stream()
                .filter(strategy -> types.test(strategy.type()))
                .flatMap(strategy -> strategy.rulesInUse().stream())
                .map(Rule::metric)
                .collect(toCollection(TreeSet::new));
    }
}
