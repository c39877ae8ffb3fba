package dev.plimsoll.rebalance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.Maps;
import dev.plimsoll.cluster.Durations;
import dev.plimsoll.cluster.NodeInfo;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.placement.Operator;
import dev.plimsoll.placement.Rule;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** One pass of one Rebalancer over its hot nodes: which pods go, in which order, and when that is enough. */
record Round(Judge judge, String rebalancer, Evictor evictor) {

    /** The round's only way to the cluster. */
    interface Evictor {
        /** Learns what these pods use, if it can, for {@link Snapshot#usage}. */
        void measure(List<PodInfo> pods);

        /** When the pod was evicted; empty if that was refused. */
        Optional<Instant> evict(PodInfo pod, String why);

        /** Whether to end the round now. */
        boolean stopped();
    }

    void run() {
        Snapshot cluster = judge.cluster();
        Heat heat = judge.standing(rebalancer).heat();
        Map<String, Double> excess = Maps.toMap(heat.spells().keySet(), node -> heat.excess(node, cluster.measured()));
        List<String> hottestFirst = excess.keySet().stream()
                .sorted(Comparator.<String, Double>comparing(node -> requireNonNull(excess.get(node)))
                        .reversed())
                .toList();
        for (String name : hottestFirst) {
            if (evictor.stopped() || judge.rateStop(rebalancer).isPresent()) {
                return;
            }
            NodeInfo node = cluster.nodes().get(name);
            if (node != null && judge.nodeStop(rebalancer, name).isEmpty()) {
                relieve(node, requireNonNull(heat.spells().get(name)).broken());
            }
        }
    }

    private void relieve(NodeInfo node, List<Rule> broken) {
        Snapshot cluster = judge.cluster();
        List<PodInfo> candidates = judge.podsOn(rebalancer, node.name()).stream()
                .filter(pod -> judge.verdict(rebalancer, pod).evictable())
                .collect(toCollection(ArrayList::new));
        if (broken.stream()
                .anyMatch(rule ->
                        cluster.measured().metric(rule.metric()).perPod().percentage())) {
            evictor.measure(candidates);
        }
        // Among equals the largest goes first, so that few need to.
        candidates.sort(Comparator.<PodInfo>comparingInt(pod -> pod.shape().priority())
                .thenComparingDouble(pod -> -relief(broken.get(0), pod, node)));
        List<PodInfo> evicted = new ArrayList<>();
        for (PodInfo pod : candidates) {
            if (evictor.stopped() || enough(node, broken, evicted)) {
                return;
            }
            String destination = judge.podVerdict(rebalancer, pod).destination();
            if (destination != null) {
                evictor.evict(pod, why(node, broken, destination)).ifPresent(at -> {
                    judge.evicted(rebalancer, pod, destination, at);
                    evicted.add(pod);
                });
            }
        }
    }

    /** Whether these evictions should bring the node under the line, or only a new reading can tell. */
    private boolean enough(NodeInfo node, List<Rule> broken, List<PodInfo> evicted) {
        List<Rule> left =
                broken.stream().filter(rule -> stillHolds(rule, node, evicted)).toList();
        boolean under =
                judge.standing(rebalancer).line().orElseThrow().allOf() ? left.size() < broken.size() : left.isEmpty();
        return under || evicted.stream().anyMatch(pod -> left.stream().anyMatch(rule -> relief(rule, pod, node) == 0));
    }

    private boolean stillHolds(Rule rule, NodeInfo node, List<PodInfo> evicted) {
        double relief =
                evicted.stream().mapToDouble(pod -> relief(rule, pod, node)).sum();
        return relief == 0 || relief < Math.abs(reading(rule, node) - (double) rule.target());
    }

    /** How far the pod's leaving should move the reading towards the line; 0 if that is not known. */
    private double relief(Rule rule, PodInfo pod, NodeInfo node) {
        double share = judge.cluster().share(pod, rule.metric(), node);
        return rule.operator() != Operator.EQUALS && rule.operator().accepts(Double.compare(share, 0))
                ? Math.abs(share)
                : 0;
    }

    private double reading(Rule rule, NodeInfo node) {
        return judge.cluster()
                .measured()
                .fresh(rule.metric(), judge.cluster().measured().nodes().row(node.name()))
                .orElseThrow()
                .approximate();
    }

    private String why(NodeInfo node, List<Rule> broken, String destination) {
        return "%s has been hot for %s (%s), and %s has room; Rebalancer %s"
                .formatted(
                        node.name(),
                        Durations.format(judge.standing(rebalancer).config().hotFor()),
                        broken.stream()
                                .map(rule ->
                                        String.format(Locale.ROOT, "%s, at %.1f", rule.describe(), reading(rule, node)))
                                .collect(joining("; ")),
                        destination,
                        rebalancer);
    }
}
