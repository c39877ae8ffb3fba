package dev.plimsoll.decide.eviction;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.plimsoll.api.Move;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The cluster's pods, by what would replace them. */
public final class Workloads {
    private final Supplier<Map<String, List<PodInfo>>> pods;

    /** The index is built on first use, so a pass with no hot node never pays for it. */
    public Workloads(ClusterSnapshot cluster) {
        pods = Suppliers.memoize(() -> index(cluster));
    }

    /** A name is spelt once for a workload, and not for each of its pods. */
    private static Map<String, List<PodInfo>> index(ClusterSnapshot cluster) {
        Map<Workload, List<PodInfo>> byWorkload = new HashMap<>();
        for (PodInfo pod : cluster.pods().values()) {
            if (pod.owner() != null && !pod.finished()) {
                byWorkload
                        .computeIfAbsent(pod.workload().orElseThrow(), first -> new ArrayList<>())
                        .add(pod);
            }
        }
        Map<String, List<PodInfo>> byName = Maps.newHashMapWithExpectedSize(byWorkload.size());
        byWorkload.forEach((workload, its) -> byName.put(workload.toString(), its));
        return byName;
    }

    /** As a {@link Move} has it. */
    static String nameOf(PodInfo pod) {
        return pod.workload().orElseThrow().toString();
    }

    /** Terminating ones too. */
    List<PodInfo> podsOf(String workload) {
        return pods.get().getOrDefault(workload, List.of());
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
