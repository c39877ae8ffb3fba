package dev.plimsoll.decide.consolidation;

import static dev.plimsoll.model.ResourceName.CPU;
import static dev.plimsoll.model.ResourceName.MEMORY;

import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.ContainerResources;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.WeekSum;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The summed weeks of pods and nodes, each worked out once. It holds for one history and one hour. */
public final class SummedWeeks {
    private final ClusterSnapshot cluster;
    private final Map<Replica, Use> byPod = new HashMap<>();
    /** By the identity of a node's list of pods, which changes whenever its pods do. */
    private final IdentityHashMap<List<PodInfo>, Use> byNode = new IdentityHashMap<>();

    private record Replica(Workload workload, Size requests, List<ContainerResources> containers) {}

    record Use(WeekSum cpu, WeekSum memory) {
        void add(Use other, int times) {
            cpu.add(other.cpu, times);
            memory.add(other.memory, times);
        }

        WeekSum of(ResourceName resource) {
            return resource == CPU ? cpu : memory;
        }
    }

    public SummedWeeks(ClusterSnapshot cluster) {
        this.cluster = cluster;
    }

    Use of(PodInfo pod) {
        return byPod.computeIfAbsent(
                new Replica(
                        cluster.history().workloadOf(pod),
                        pod.requests(),
                        pod.shape().containers()),
                first -> new Use(WeekSum.of(cluster, CPU, List.of(pod)), WeekSum.of(cluster, MEMORY, List.of(pod))));
    }

    Use of(List<PodInfo> pods) {
        return byNode.computeIfAbsent(
                pods, first -> sum(pods.stream().map(this::of).toList()));
    }

    Use sum(List<Use> parts) {
        Use sum = new Use(new WeekSum(cluster, CPU), new WeekSum(cluster, MEMORY));
        parts.forEach(part -> sum.add(part, 1));
        return sum;
    }
}
