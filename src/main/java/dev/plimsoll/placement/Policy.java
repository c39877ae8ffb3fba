package dev.plimsoll.placement;

import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * A stored TASPolicy, checked. What cannot be used is left out and named in {@code problems}; the rest applies.
 *
 * @param denyMissing whether nodes without a fresh reading are rejected
 */
public record Policy(
        ObjectNode object, PolicyId id, List<Strategy> strategies, boolean denyMissing, List<String> problems) {
    /** The pod label that names a policy in the pod's namespace. */
    public static final String POD_LABEL = "telemetry-policy";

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
    SortedSet<String> schedulingMetrics() {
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
