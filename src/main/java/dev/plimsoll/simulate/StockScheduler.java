package dev.plimsoll.simulate;

import dev.plimsoll.decide.fit.Fit;
import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.decide.fit.PodFit;
import dev.plimsoll.decide.fit.ResourceScore;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodShape;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.text.Quantities;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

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

    /** It holds for as long as the node has this very list of pods. */
    private record Occupancy(List<PodInfo> pods, Size requested, Map<String, Integer> byOwner, boolean affinities) {}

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
        if (occupancies.size() > 2 * nodes.size()) {
            occupancies.keySet().retainAll(cluster.nodes().keySet());
        }
        String owner = ownerOf(pod);
        int[] scores = new int[nodes.size()];
        int[] siblings = new int[nodes.size()];
        boolean plain = plain(pod.shape());
        for (int i = 0; i < scores.length; i++) {
            NodeInfo node = nodes.get(i);
            Occupancy occupancy = occupancy(node.name(), cluster.podsOn(node.name()));
            scores[i] = ResourceScore.of(pod.requests(), occupancy.requested, node.advertised());
            if (scores[i] >= 0
                    && occupancy.pods.size()
                            >= Quantities.units(node.allocatable().get("pods"))) {
                scores[i] = -1;
            }
            siblings[i] = scores[i] < 0 ? 0 : occupancy.byOwner.getOrDefault(owner, 0);
            plain &= !occupancy.affinities;
        }
        // The filters that look at other pods walk the whole cluster, and have nothing to say of most pods.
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

    // A snapshot shares the list of a node whose pods have not changed, and comparing the pods would cost more than
    // adding.
    @SuppressWarnings("ReferenceEquality")
    private Occupancy occupancy(String node, List<PodInfo> pods) {
        Occupancy known = occupancies.get(node);
        if (known == null || known.pods != pods) {
            Size requested = Size.ZERO;
            Map<String, Integer> byOwner = new HashMap<>();
            boolean affinities = false;
            for (PodInfo pod : pods) {
                requested = requested.plus(pod.requests());
                byOwner.merge(ownerOf(pod), 1, Integer::sum);
                affinities |= pod.shape().affinity() != null;
            }
            known = new Occupancy(pods, requested, byOwner, affinities);
            occupancies.put(node, known);
        }
        return known;
    }
}
