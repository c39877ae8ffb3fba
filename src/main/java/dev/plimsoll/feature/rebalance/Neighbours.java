package dev.plimsoll.feature.rebalance;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimap;
import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodAffinity;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAntiAffinity;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scheduler's rules that depend on other pods: required affinity and anti-affinity, and topology spread. */
final class Neighbours {
    static final String ZONE = "topology.kubernetes.io/zone";

    private final Snapshot cluster;
    private final LabelIndex index;

    /** A pod on a node, or expected there. */
    record Placed(PodInfo pod, NodeInfo node) {}

    Neighbours(Snapshot cluster) {
        this.cluster = cluster;
        index = new LabelIndex(cluster.pods(), pod -> repelling(pod).stream().map(PodAffinityTerm::getLabelSelector));
    }

    /**
     * The nodes that these rules leave to the pod's replacement, once the pod has gone and the expected ones have come.
     */
    Predicate<NodeInfo> allowing(PodInfo pod, List<Placed> expected) {
        List<Predicate<NodeInfo>> rules = new ArrayList<>();
        for (PodAffinityTerm term : repelling(pod)) {
            Set<String> taken = domains(
                    term.getTopologyKey(),
                    others(index.soughtBy(term.getLabelSelector()), pod, expected),
                    other -> selects(term, pod, other, true));
            rules.add(node -> !taken.contains(node.labels().get(term.getTopologyKey())));
        }
        Multimap<String, String> barred = HashMultimap.create();
        others(index.seeking(pod), pod, expected)
                .forEach(other -> repelling(other.pod).stream()
                        .filter(term -> other.node.labels().containsKey(term.getTopologyKey())
                                && selects(term, other.pod, pod, true))
                        .forEach(term -> barred.put(
                                term.getTopologyKey(), other.node.labels().get(term.getTopologyKey()))));
        rules.add(node -> barred.keySet().stream()
                .noneMatch(key -> barred.containsEntry(key, node.labels().get(key))));
        attracting(pod).forEach(term -> rules.add(near(term, pod, expected)));
        pod.shape().topologySpread().stream()
                .filter(constraint -> "DoNotSchedule".equals(constraint.getWhenUnsatisfiable()))
                .forEach(constraint -> rules.add(spread(constraint, pod, expected)));
        return node -> rules.stream().allMatch(rule -> rule.test(node));
    }

    /** As in the scheduler, a neighbour must meet all terms at once, and the first pod of a clique may go anywhere. */
    private Predicate<NodeInfo> near(PodAffinityTerm term, PodInfo pod, List<Placed> expected) {
        Predicate<PodInfo> wanted =
                other -> attracting(pod).stream().allMatch(each -> selects(each, pod, other, false));
        String key = term.getTopologyKey();
        Set<String> present = domains(key, others(index.soughtBy(term.getLabelSelector()), pod, expected), wanted);
        boolean first = present.isEmpty() && wanted.test(pod);
        return node -> node.labels().containsKey(key)
                && (first || present.contains(node.labels().get(key)));
    }

    private Predicate<NodeInfo> spread(TopologySpreadConstraint constraint, PodInfo pod, List<Placed> expected) {
        String key = constraint.getTopologyKey();
        Predicate<NodeInfo> counted = node -> node.labels().containsKey(key)
                && ("Ignore".equals(constraint.getNodeAffinityPolicy()) || NodeRules.select(pod.shape(), node))
                && (!"Honor".equals(constraint.getNodeTaintsPolicy()) || NodeRules.tolerate(pod.shape(), node));
        Predicate<PodInfo> alike = other -> other.namespace().equals(pod.namespace())
                && !other.terminating()
                && matches(constraint.getLabelSelector(), other.labels())
                && constraint.getMatchLabelKeys().stream()
                        .filter(pod.labels()::containsKey)
                        .allMatch(label -> Objects.equals(
                                pod.labels().get(label), other.labels().get(label)));
        Map<String, Integer> counts = new HashMap<>();
        cluster.nodes().values().stream()
                .filter(counted)
                .forEach(node -> counts.put(node.labels().get(key), 0));
        others(index.soughtBy(constraint.getLabelSelector()), pod, expected)
                .filter(other -> alike.test(other.pod) && counted.test(other.node))
                .forEach(other -> counts.merge(other.node.labels().get(key), 1, Integer::sum));
        int fewest = counts.size() < requireNonNullElse(constraint.getMinDomains(), 1)
                ? 0
                : Collections.min(counts.values());
        int most = fewest + constraint.getMaxSkew() - (alike.test(pod) ? 1 : 0);
        return node -> node.labels().containsKey(key)
                && counts.getOrDefault(node.labels().get(key), 0) <= most;
    }

    private Stream<Placed> others(Stream<PodInfo> pods, PodInfo leaving, List<Placed> expected) {
        return Stream.concat(
                pods.filter(pod -> pod.occupiesNode() && !pod.uid().equals(leaving.uid()))
                        .flatMap(pod -> Stream.ofNullable(cluster.nodes().get(pod.nodeName()))
                                .map(node -> new Placed(pod, node))),
                expected.stream());
    }

    private static Set<String> domains(String key, Stream<Placed> pods, Predicate<PodInfo> wanted) {
        return pods.filter(placed -> wanted.test(placed.pod))
                .flatMap(placed -> Stream.ofNullable(placed.node.labels().get(key)))
                .collect(toCollection(HashSet::new));
    }

    /**
     * Namespaces' labels are not known, so a selector on them gives {@code inDoubt}, the answer that forbids a move.
     */
    private static boolean selects(PodAffinityTerm term, PodInfo owner, PodInfo other, boolean inDoubt) {
        LabelSelector namespaces = term.getNamespaceSelector();
        boolean inScope = namespaces == null
                ? term.getNamespaces().isEmpty() && owner.namespace().equals(other.namespace())
                : inDoubt
                        || (namespaces.getMatchLabels().isEmpty()
                                && namespaces.getMatchExpressions().isEmpty());
        return (inScope || term.getNamespaces().contains(other.namespace()))
                && matches(term.getLabelSelector(), other.labels());
    }

    private static boolean matches(@Nullable LabelSelector selector, Map<String, String> labels) {
        return selector != null
                && labels.entrySet().containsAll(selector.getMatchLabels().entrySet())
                && selector.getMatchExpressions().stream()
                        .allMatch(each ->
                                NodeRules.holds(each.getOperator(), labels.get(each.getKey()), each.getValues()));
    }

    private static List<PodAffinityTerm> attracting(PodInfo pod) {
        return Optional.ofNullable(pod.shape().affinity())
                .map(Affinity::getPodAffinity)
                .map(PodAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .orElse(List.of());
    }

    private static List<PodAffinityTerm> repelling(PodInfo pod) {
        return Optional.ofNullable(pod.shape().affinity())
                .map(Affinity::getPodAntiAffinity)
                .map(PodAntiAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .orElse(List.of());
    }
}
