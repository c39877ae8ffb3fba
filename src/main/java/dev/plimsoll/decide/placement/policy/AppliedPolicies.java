package dev.plimsoll.decide.placement.policy;

import static java.util.stream.Collectors.toMap;

import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.text.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** The policies as they apply, given what all must share: the time of a pass, metrics, and nodes' labels. Immutable. */
public final class AppliedPolicies {
    private static final Quota RULES = new Quota("policies, rules and labels", 4_000, 20_000);
    private static final Quota METRICS = new Quota("metrics", 200, 500);
    /** They are recorded in an annotation, and all of a node's annotations together may take 256 KiB. */
    private static final Quota LABELS = new Quota("bytes of node labels", 16 << 10, 64 << 10);

    private final List<PlacementPolicy> oldestFirst;
    private final Map<TasPolicyId, String> refused = new HashMap<>();
    private final Map<TasPolicyId, String> unlabelled;
    private final Map<String, TasPolicyId> labelOwners = new HashMap<>();
    private final Map<TasPolicyId, List<String>> conflicts = new HashMap<>();

    public AppliedPolicies(Collection<PlacementPolicy> stored, String ownNamespace) {
        // Creation times are in whole seconds, so names break ties.
        oldestFirst = stored.stream()
                .sorted(Comparator.comparing(PlacementPolicy::createdAt).thenComparing(PlacementPolicy::id))
                .toList();
        List<PlacementPolicy> admitted = new ArrayList<>(oldestFirst);
        refused.putAll(RULES.exceededBy(admitted, AppliedPolicies::rules, ownNamespace));
        admitted.removeIf(policy -> refused.containsKey(policy.id()));
        refused.putAll(METRICS.exceededBy(admitted, AppliedPolicies::metrics, ownNamespace));
        admitted.removeIf(policy -> refused.containsKey(policy.id()));
        Map<TasPolicyId, Map<String, Integer>> owned =
                admitted.stream().collect(toMap(PlacementPolicy::id, AppliedPolicies::labels));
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

    /** The oldest first. */
    public List<PlacementPolicy> all() {
        return oldestFirst.stream().map(this::apply).toList();
    }

    /** The policy as it applies, with what it does not get among its problems. */
    public PlacementPolicy apply(PlacementPolicy policy) {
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

    public boolean mayMark(TasPolicyId policy, NodeMark mark) {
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
