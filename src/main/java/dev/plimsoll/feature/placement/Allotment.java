package dev.plimsoll.feature.placement;

import static java.util.stream.Collectors.toMap;

import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.text.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** What each policy gets of the things that all share: the time of a pass, metrics, and nodes' labels. Immutable. */
final class Allotment {
    static final Quota RULES = new Quota("policies, rules and labels", 4_000, 20_000);
    static final Quota METRICS = new Quota("metrics", 200, 500);
    /** They are recorded in an annotation, and all of a node's annotations together may take 256 KiB. */
    static final Quota LABELS = new Quota("bytes of node labels", 16 << 10, 64 << 10);

    static final Allotment NONE = new Allotment(List.of(), "");

    private final Map<TasPolicyId, String> refused = new HashMap<>();
    private final Map<TasPolicyId, String> unlabelled;
    private final Map<String, TasPolicyId> labelOwners = new HashMap<>();
    private final Map<TasPolicyId, List<String>> conflicts = new HashMap<>();

    Allotment(Collection<PlacementPolicy> policies, String ownNamespace) {
        List<PlacementPolicy> admitted = new ArrayList<>(policies);
        admitted.sort(PlacementPolicy.OLDEST_FIRST);
        refused.putAll(RULES.exceededBy(admitted, Allotment::rules, ownNamespace));
        admitted.removeIf(policy -> refused.containsKey(policy.id()));
        refused.putAll(METRICS.exceededBy(admitted, Allotment::metrics, ownNamespace));
        admitted.removeIf(policy -> refused.containsKey(policy.id()));
        Map<TasPolicyId, Map<String, Integer>> owned =
                admitted.stream().collect(toMap(PlacementPolicy::id, Allotment::labels));
        admitted.forEach(policy -> claim(policy.id(), owned.getOrDefault(policy.id(), Map.of())));
        unlabelled = LABELS.exceededBy(admitted, policy -> owned.getOrDefault(policy.id(), Map.of()), ownNamespace);
    }

    /** A label's key has the policy's name but not its namespace. Takes the keys of older namesakes out of the map. */
    private void claim(TasPolicyId policy, Map<String, Integer> labels) {
        SortedMap<TasPolicyId, List<String>> taken = new TreeMap<>();
        for (String key : List.copyOf(labels.keySet())) {
            TasPolicyId owner = labelOwners.putIfAbsent(key, policy);
            if (owner != null) {
                labels.remove(key);
                taken.computeIfAbsent(owner, absent -> new ArrayList<>()).add(key);
            }
        }
        taken.forEach((owner, keys) -> conflicts
                .computeIfAbsent(policy, absent -> new ArrayList<>())
                .add("label " + Names.few(keys) + " belongs to the older TASPolicy " + owner
                        + " and follows its rules, not these; give this policy another name"));
    }

    /** The policy as it applies, with what it does not get among its problems. */
    PlacementPolicy apply(PlacementPolicy policy) {
        String refusal = refused.get(policy.id());
        if (refusal != null) {
            return policy.refused(refusal);
        }
        String noLabels = unlabelled.get(policy.id());
        PlacementPolicy limited = noLabels == null
                ? policy
                : policy.with(List.of("TASPolicy " + policy.id() + " sets no label: " + noLabels), true);
        List<String> taken = conflicts.get(policy.id());
        return taken == null ? limited : limited.with(taken, false);
    }

    boolean mayMark(TasPolicyId policy, NodeMark mark) {
        return mark.equals(NodeMark.TAINT)
                || (!unlabelled.containsKey(policy) && policy.equals(labelOwners.getOrDefault(mark.key(), policy)));
    }

    private static Map<String, Integer> rules(PlacementPolicy policy) {
        return Map.of(
                policy.id().toString(),
                1
                        + policy.strategies().stream()
                                .flatMap(strategy -> strategy.rules().stream())
                                .mapToInt(rule -> 1 + rule.labels().size())
                                .sum());
    }

    private static Map<String, Integer> metrics(PlacementPolicy policy) {
        return policy.metrics().stream()
                .filter(metric -> !Metric.isBuiltIn(metric))
                .collect(toMap(Function.identity(), metric -> 1));
    }

    /** By key, the most room that it takes in the annotation. */
    private static Map<String, Integer> labels(PlacementPolicy policy) {
        return policy.strategies().stream()
                .map(Strategy::declared)
                .flatMap(Set::stream)
                .filter(mark -> !mark.equals(NodeMark.TAINT))
                .collect(toMap(NodeMark::key, mark -> mark.toString().length() + 1, Math::max, TreeMap::new));
    }
}
