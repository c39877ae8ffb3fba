package dev.plimsoll.feature.rebalance;

import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What one decision sees of the cluster. Nothing in it does I/O.
 *
 * @param expected the readings plus the pods placed since
 * @param hold why no pod at all may be evicted now
 */
record Snapshot(
        ClusterSnapshot state,
        Map<String, NodeInfo> nodes,
        Collection<PodInfo> pods,
        Function<String, List<PodInfo>> podsOn,
        Workloads workloads,
        Readings measured,
        Readings expected,
        Optional<EvictionVerdict> hold,
        PodFacts facts) {

    Instant now() {
        return measured.now();
    }

    /** Whether a cache is stale, so that a pod missing from it may not have gone. */
    boolean blind() {
        return hold.filter(verdict -> verdict.reason() == EvictionReason.CLUSTER_UNKNOWN)
                .isPresent();
    }

    /** How much of a metric on that node is the pod's: by its measured use, else by its requests. */
    double share(PodInfo pod, String metric, NodeInfo node) {
        return effect(metric, facts.usage(pod).orElse(pod.requests()), node);
    }

    /** How much the pod would add there. The larger of use and requests, as the extender counts the requests. */
    double burden(PodInfo pod, String metric, NodeInfo node) {
        return Math.max(share(pod, metric, node), effect(metric, pod.requests(), node));
    }

    private double effect(String metric, Size size, NodeInfo node) {
        return measured.metric(metric).perPod().rise(1, size, node.real());
    }
}
