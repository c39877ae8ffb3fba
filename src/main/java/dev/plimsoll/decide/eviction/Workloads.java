package dev.plimsoll.decide.eviction;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import dev.plimsoll.api.Move;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.SharedMap;
import dev.plimsoll.model.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The cluster's pods, by what would replace them. */
public final class Workloads {
    public static final Workloads NONE = new Workloads(() -> Index.EMPTY);

    private final Supplier<Index> index;

    private Workloads(Supplier<Index> index) {
        this.index = index;
    }

    private record Index(SharedMap<PodInfo> of, SharedMap<List<PodInfo>> byWorkload) {
        static final Index EMPTY = new Index(SharedMap.empty(), SharedMap.empty());

        Index at(SharedMap<PodInfo> pods) {
            Set<PodInfo> gone = Sets.newIdentityHashSet();
            // A name is spelt once for a workload, and not for each of its pods.
            Map<Workload, List<PodInfo>> arrivals = new HashMap<>();
            pods.forEachChangeSince(of, (before, after) -> {
                if (before != null && before.owner() != null) {
                    gone.add(before);
                    arrivals.putIfAbsent(before.workload().orElseThrow(), new ArrayList<>());
                }
                if (after != null && after.owner() != null && !after.finished()) {
                    arrivals.computeIfAbsent(after.workload().orElseThrow(), first -> new ArrayList<>())
                            .add(after);
                }
            });
            SharedMap<List<PodInfo>> next = byWorkload;
            for (Map.Entry<Workload, List<PodInfo>> changed : arrivals.entrySet()) {
                String name = changed.getKey().toString();
                List<PodInfo> its = new ArrayList<>(byWorkload.getOrDefault(name, List.of()));
                its.removeIf(gone::contains);
                its.addAll(changed.getValue());
                next = next.with(name, its.isEmpty() ? null : List.copyOf(its));
            }
            return new Index(pods, next);
        }
    }

    public static Workloads of(ClusterSnapshot cluster) {
        return NONE.at(cluster);
    }

    /**
     * Those of another snapshot, at the cost of the pods that differ. It is paid on first use, or when the result is
     * followed in its turn.
     */
    public Workloads at(ClusterSnapshot cluster) {
        Index known = index.get();
        SharedMap<PodInfo> pods = cluster.pods();
        return new Workloads(Suppliers.memoize(() -> known.at(pods)));
    }

    /** As a {@link Move} has it. */
    static String nameOf(PodInfo pod) {
        return pod.workload().orElseThrow().toString();
    }

    /** Terminating ones too. */
    List<PodInfo> podsOf(String workload) {
        return index.get().byWorkload.getOrDefault(workload, List.of());
    }

    /** While the move's replacement has no node, a pod that is like it: the evicted one, or else one that waits. */
    Optional<PodInfo> unscheduled(Move move) {
        List<PodInfo> all = podsOf(move.workload());
        long scheduled = all.stream()
                .filter(pod ->
                        pod.occupiesNode() && !pod.terminating() && !pod.uid().equals(move.uid()))
                .count();
        return all.stream()
                .filter(pod -> scheduled < move.replicas() && (pod.uid().equals(move.uid()) || !pod.occupiesNode()))
                .max(Comparator.comparing(PodInfo::occupiesNode));
    }

    static boolean serving(PodInfo pod) {
        return pod.ready() && !pod.terminating();
    }
}
