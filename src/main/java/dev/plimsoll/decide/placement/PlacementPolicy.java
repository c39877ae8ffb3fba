package dev.plimsoll.decide.placement;

import static java.util.stream.Collectors.toCollection;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A stored TASPolicy, checked. What cannot be used is left out and named in {@code problems}; the rest applies.
 *
 * @param createdAt the latest possible time for one that is not stored yet
 * @param denyMissing whether nodes without a fresh reading are rejected
 * @param overLimit whether a limit is among the problems
 */
public record PlacementPolicy(
        TasPolicyId id,
        Instant createdAt,
        List<Strategy> strategies,
        boolean denyMissing,
        List<String> problems,
        boolean overLimit) {
    /** The pod label that names a policy in the pod's namespace. */
    public static final String POD_LABEL = "telemetry-policy";

    /** None of it applies, because of a limit. */
    public PlacementPolicy refused(String why) {
        return new PlacementPolicy(
                id, createdAt, List.of(), false, List.of("TASPolicy " + id + " is not applied: " + why), true);
    }

    public PlacementPolicy with(List<String> moreProblems, boolean ofLimit) {
        List<String> all =
                Stream.concat(moreProblems.stream(), problems.stream()).toList();
        return new PlacementPolicy(id, createdAt, strategies, denyMissing, all, overLimit || ofLimit);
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
