package dev.plimsoll.decide.fit;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.LabelSelector;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The topology domains that one pod's {@code DoNotSchedule} spread constraints leave to it. */
record TopologySpread(List<Limit> limits) {
    /** A domain can take the pod while it has at most {@code most} matching pods. */
    record Limit(String topologyKey, Map<String, Integer> podsByDomain, long most) {}

    static TopologySpread of(Fit cluster, PodInfo pod) {
        List<TopologySpreadConstraint> constraints = pod.shape().topologySpread().stream()
                .filter(constraint -> "DoNotSchedule".equals(constraint.getWhenUnsatisfiable()))
                .toList();
        List<String> keys = constraints.stream()
                .map(TopologySpreadConstraint::getTopologyKey)
                .toList();
        return new TopologySpread(constraints.stream()
                .map(constraint -> limit(cluster, pod, constraint, keys))
                .toList());
    }

    boolean allows(NodeInfo node) {
        return limits.stream().allMatch(limit -> {
            String domain = node.labels().get(limit.topologyKey);
            return domain != null && limit.podsByDomain.getOrDefault(domain, 0) <= limit.most;
        });
    }

    private static Limit limit(Fit cluster, PodInfo pod, TopologySpreadConstraint constraint, List<String> allKeys) {
        String key = constraint.getTopologyKey();
        Predicate<NodeInfo> counted = node -> node.labels().keySet().containsAll(allKeys)
                && ("Ignore".equals(constraint.getNodeAffinityPolicy()) || NodeRules.select(pod.shape(), node))
                && (!"Honor".equals(constraint.getNodeTaintsPolicy()) || NodeRules.tolerateTaints(pod.shape(), node));
        Map<String, String> ownLabels = new HashMap<>(pod.labels());
        ownLabels.keySet().retainAll(constraint.getMatchLabelKeys());
        LabelSelector selector = LabelSelector.of(constraint.getLabelSelector()).and(ownLabels);

        Map<String, Integer> counts = new HashMap<>();
        // Here alone the scheduler takes an empty selector to match no other pod.
        if (!selector.requirements().isEmpty()) {
            cluster.placed(cluster.labels().soughtBy(selector))
                    .filter(other -> other.pod().namespace().equals(pod.namespace())
                            && !other.pod().terminating()
                            && selector.matches(other.pod().labels())
                            && counted.test(other.node()))
                    .forEach(other -> counts.merge(other.node().labels().get(key), 1, Integer::sum));
        }
        boolean emptyDomain = cluster.labels().nodesBy(key).entrySet().stream()
                .filter(domain -> !counts.containsKey(domain.getKey()))
                .anyMatch(domain -> domain.getValue().stream()
                        .anyMatch(name -> cluster.node(name).filter(counted).isPresent()));
        long fewest =
                emptyDomain || counts.isEmpty() || counts.size() < requireNonNullElse(constraint.getMinDomains(), 1)
                        ? 0
                        : Collections.min(counts.values());
        return new Limit(key, counts, fewest + constraint.getMaxSkew() - (selector.matches(pod.labels()) ? 1 : 0));
    }
}
