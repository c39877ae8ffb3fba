package dev.plimsoll.feature.overcommit;

import com.google.common.collect.Iterables;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import java.util.List;
import java.util.Optional;

/** Signs that an autoscaler manages a pool. Both known ones misjudge inflated nodes. */
final class Autoscalers {
    /** Cluster Autoscaler marks no node as its own, but keeps this while it runs. */
    static final ObjectRef STATUS = ResourceType.CONFIG_MAP.named("kube-system", "cluster-autoscaler-status");

    private Autoscalers() {}

    /** The condition's reason and message. */
    record Warning(String reason, String message) {}

    static Optional<Warning> of(List<NodeInfo> pool, boolean clusterAutoscalerRuns) {
        if (pool.stream()
                .anyMatch(node -> node.labels().containsKey("karpenter.sh/nodepool")
                        || node.labels().containsKey("karpenter.sh/provisioner-name"))) {
            return Optional.of(
                    new Warning(
                            "Karpenter",
                            "Karpenter manages nodes of this pool; it sizes new nodes by their real size, so it launches too much"));
        }
        if (!pool.isEmpty()
                && (clusterAutoscalerRuns || pool.stream().anyMatch(Autoscalers::markedByClusterAutoscaler))) {
            return Optional.of(
                    new Warning(
                            "ClusterAutoscaler",
                            "Cluster Autoscaler runs here; if it manages this pool, it takes inflated nodes for underused and may remove busy ones"));
        }
        return Optional.empty();
    }

    private static boolean markedByClusterAutoscaler(NodeInfo node) {
        return node.hasTaint("ToBeDeletedByClusterAutoscaler")
                || node.hasTaint("DeletionCandidateOfClusterAutoscaler")
                || Iterables.any(
                        node.annotations().keySet(), key -> key.startsWith("cluster-autoscaler.kubernetes.io/"));
    }
}
