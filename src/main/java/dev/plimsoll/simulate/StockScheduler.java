package dev.plimsoll.simulate;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.plimsoll.decide.fit.Fit;
import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.decide.fit.PodFit;
import dev.plimsoll.decide.fit.ResourceScore;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodShape;
import dev.plimsoll.model.SharedMap;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.text.Quantities;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a node as kube-scheduler does with its default profile: the filters of {@link Fit}, then the scores for
 * requests and for spreading a controller's pods over nodes. It knows no preferred affinity and no preemption, and of
 * equal nodes takes the first, where the real one draws lots.
 */
public final class StockScheduler {
    private static final int SPREAD_WEIGHT = 2;
    /** Of the default constraint on host names. */
    private static final int MAX_SKEW = 3;

    private final Map<String, Occupancy> occupancies = new HashMap<>();
    private SharedMap<PodInfo> counted = SharedMap.empty();

    // Pods come in batches for one list of nodes, and looking each node up for each pod would be most of the work.
    private List<NodeInfo> lastNodes = List.of();
    private List<Candidate> candidates = List.of();

    private static final class Occupancy {
        final Multiset<String> owners = HashMultiset.create();
        Size requested = Size.ZERO;
    }

    private record Candidate(Size allocatable, long mostPods, Occupancy occupancy) {}

    /** {@code nodes} must not change between two calls that pass the same list. */
    public Optional<NodeInfo> choose(ClusterSnapshot cluster, List<NodeInfo> nodes, PodInfo pod) {
        int[] scores = scores(cluster, nodes, pod);
        int best = -1;
        for (int i = 0; i < scores.length; i++) {
            best = scores[i] >= 0 && (best < 0 || scores[i] > scores[best]) ? i : best;
        }
        return best < 0 ? Optional.empty() : Optional.of(nodes.get(best));
    }

    /** For each of the cluster's {@code nodes}; -1 where the pod does not fit. */
    int[] scores(ClusterSnapshot cluster, List<NodeInfo> nodes, PodInfo pod) {
        follow(cluster, nodes);
        String owner = ownerOf(pod);
        int[] scores = new int[nodes.size()];
        int[] siblings = new int[nodes.size()];
        for (int i = 0; i < scores.length; i++) {
            Candidate node = candidates.get(i);
            scores[i] = node.occupancy.owners.size() >= node.mostPods
                    ? -1
                    : ResourceScore.of(pod.requests(), node.occupancy.requested, node.allocatable);
            siblings[i] = scores[i] < 0 ? 0 : node.occupancy.owners.count(owner);
        }
        boolean plain = plain(pod.shape()) && cluster.repelling().isEmpty();
        // The filters that look at other pods cost far more, and have nothing to say of most pods.
        PodFit filters = plain ? null : Fit.of(cluster).check(pod);
        for (int i = 0; i < scores.length; i++) {
            NodeInfo node = nodes.get(i);
            if (scores[i] >= 0 && !(filters == null ? admits(node, pod.shape()) : filters.fits(node))) {
                scores[i] = -1;
            }
        }
        if (!owner.isEmpty() && pod.shape().topologySpread().isEmpty()) {
            addSpread(scores, siblings);
        }
        return scores;
    }

    private static boolean admits(NodeInfo node, PodShape plain) {
        return (node.taints().isEmpty()
                        && !node.unschedulable()
                        && plain.nodeSelector().isEmpty())
                || NodeRules.admit(plain, node);
    }

    private static boolean plain(PodShape shape) {
        return shape.affinity() == null
                && shape.topologySpread().isEmpty()
                && shape.hostPorts().isEmpty()
                && Set.of("cpu", "memory").containsAll(shape.requests().keySet());
    }

    /** PodTopologySpread's score. */
    private static void addSpread(int[] scores, int[] siblings) {
        int feasible = 0;
        int fewest = Integer.MAX_VALUE;
        int most = 0;
        for (int i = 0; i < scores.length; i++) {
            if (scores[i] >= 0) {
                feasible++;
                fewest = Math.min(fewest, siblings[i]);
                most = Math.max(most, siblings[i]);
            }
        }
        double weight = Math.log(feasible + 2);
        long lowest = crowding(fewest, weight);
        long highest = crowding(most, weight);
        for (int i = 0; i < scores.length; i++) {
            if (scores[i] >= 0) {
                scores[i] += SPREAD_WEIGHT * (int) (100 * (highest + lowest - crowding(siblings[i], weight)) / highest);
            }
        }
    }

    private static long crowding(int siblings, double weight) {
        return Math.round(siblings * weight + MAX_SKEW - 1);
    }

    /** Empty unless the scheduler spreads its pods by default. */
    private static String ownerOf(PodInfo pod) {
        PodInfo.Owner owner = pod.owner();
        return owner != null && (pod.ownedBy("ReplicaSet") || pod.ownedBy("StatefulSet")) ? owner.uid() : "";
    }

    // A batch passes the same list each time, and comparing its nodes would cost as much as looking them up.
    @SuppressWarnings("ReferenceEquality")
    private void follow(ClusterSnapshot cluster, List<NodeInfo> nodes) {
        cluster.pods().forEachChangeSince(counted, (before, after) -> {
            count(before, -1);
            count(after, 1);
        });
        counted = cluster.pods();
        if (nodes != lastNodes) {
            lastNodes = nodes;
            occupancies.values().removeIf(occupancy -> occupancy.owners.isEmpty());
            candidates = nodes.stream()
                    .map(node -> new Candidate(
                            node.advertised(),
                            Quantities.units(node.allocatable().get("pods")),
                            occupancy(node.name())))
                    .toList();
        }
    }

    private void count(@Nullable PodInfo pod, int sign) {
        if (pod != null && pod.occupiesNode()) {
            Occupancy node = occupancy(pod.nodeName());
            node.owners.setCount(ownerOf(pod), node.owners.count(ownerOf(pod)) + sign);
            node.requested = node.requested.plus(pod.requests().times(sign));
        }
    }

    private Occupancy occupancy(String node) {
        return occupancies.computeIfAbsent(node, first -> new Occupancy());
    }
}
