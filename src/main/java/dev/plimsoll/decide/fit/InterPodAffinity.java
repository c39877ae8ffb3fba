package dev.plimsoll.decide.fit;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import java.util.List;

/** The topology domains that required pod affinity and anti-affinity leave to one pod. */
final class InterPodAffinity {
    private final List<AffinityTerm> attracting;
    // Both hold the values of topology keys.
    private final SetMultimap<String, String> wanted = HashMultimap.create();
    private final SetMultimap<String, String> barred = HashMultimap.create();
    /** Whether it is the first of a group of pods that want to be near each other, and so may go anywhere. */
    private final boolean first;

    private boolean inDoubt;

    InterPodAffinity(Fit cluster, PodInfo pod) {
        LabelIndex index = cluster.labels();
        for (AffinityTerm term : index.repelling(pod)) {
            cluster.placed(index.soughtBy(term.pods()))
                    .filter(other -> selects(term, pod, other.pod(), true))
                    .forEach(other -> add(barred, term, other.node()));
        }
        cluster.placed(index.seeking(pod))
                .forEach(other -> index.repelling(other.pod()).stream()
                        .filter(term -> selects(term, other.pod(), pod, true))
                        .forEach(term -> add(barred, term, other.node())));

        attracting = AffinityTerm.attracting(pod.shape());
        if (!attracting.isEmpty()) {
            cluster.placed(index.soughtBy(attracting.get(0).pods()))
                    .filter(other -> meetsAllTerms(pod, other.pod()))
                    .forEach(other -> attracting.forEach(term -> add(wanted, term, other.node())));
        }
        first = wanted.isEmpty() && meetsAllTerms(pod, pod) && !inDoubt;
    }

    boolean attracts(NodeInfo node) {
        return attracting.stream()
                .map(AffinityTerm::topologyKey)
                .allMatch(key -> first ? node.labels().containsKey(key) : isIn(wanted, key, node));
    }

    boolean repels(NodeInfo node) {
        return barred.keySet().stream().anyMatch(key -> isIn(barred, key, node));
    }

    boolean inDoubt() {
        return inDoubt;
    }

    /** As in the scheduler, it is not enough that each term is met by a different pod. */
    private boolean meetsAllTerms(PodInfo pod, PodInfo other) {
        return attracting.stream().allMatch(term -> selects(term, pod, other, false));
    }

    /** {@code ifUnknown} is the answer that rejects more nodes. */
    private boolean selects(AffinityTerm term, PodInfo owner, PodInfo other, boolean ifUnknown) {
        if (!term.pods().matches(other.labels())) {
            return false;
        }
        return term.covers(other.namespace(), owner.namespace()).orElseGet(() -> {
            inDoubt = true;
            return ifUnknown;
        });
    }

    private static void add(SetMultimap<String, String> domains, AffinityTerm term, NodeInfo node) {
        String domain = node.labels().get(term.topologyKey());
        if (domain != null) {
            domains.put(term.topologyKey(), domain);
        }
    }

    private static boolean isIn(SetMultimap<String, String> domains, String key, NodeInfo node) {
        return domains.containsEntry(key, node.labels().get(key));
    }
}
