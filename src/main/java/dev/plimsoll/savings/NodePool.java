package dev.plimsoll.savings;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import dev.plimsoll.model.NodeInfo;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Nodes among which pods may be moved.
 *
 * @param label the one whose value is the name; empty for a pool that no label names
 * @param whyFixed why its size is not a matter of packing, or empty
 */
record NodePool(String name, String label, String whyFixed, List<NodeInfo> nodes) {
    /** The first that a node has names its pool. Those of autoscalers come before those of clouds, and habits last. */
    private static final List<String> USUAL_LABELS = List.of(
            "karpenter.sh/nodepool",
            "karpenter.sh/provisioner-name",
            "eks.amazonaws.com/nodegroup",
            "alpha.eksctl.io/nodegroup-name",
            "cloud.google.com/gke-nodepool",
            "kubernetes.azure.com/agentpool",
            "agentpool",
            "doks.digitalocean.com/node-pool",
            "lke.linode.com/pool-id",
            "kops.k8s.io/instancegroup",
            "worker.gardener.cloud/pool",
            "katalyst.kubewharf.io/overcommit_node_pool",
            "node-pool",
            "nodepool",
            "pool");

    private record Identity(String name, String label, String whyFixed) {}

    /** The largest first. */
    static List<NodePool> of(Collection<NodeInfo> nodes, @Nullable String label) {
        require(
                label == null || nodes.stream().anyMatch(node -> node.labels().containsKey(label)),
                "--pool-label: no node has the label " + label);
        List<String> labels = label == null ? USUAL_LABELS : List.of(label);
        return nodes.stream()
                .sorted(comparing(NodeInfo::name))
                .collect(groupingBy(node -> identity(node, labels)))
                .entrySet()
                .stream()
                .map(pool ->
                        new NodePool(pool.getKey().name, pool.getKey().label, pool.getKey().whyFixed, pool.getValue()))
                .sorted(comparing((NodePool pool) -> -pool.nodes.size())
                        .thenComparing(NodePool::name)
                        .thenComparing(NodePool::label))
                .toList();
    }

    private static Identity identity(NodeInfo node, List<String> keys) {
        Map<String, String> labels = node.labels();
        if (Stream.of("node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master")
                .anyMatch(labels::containsKey)) {
            return new Identity("(control plane)", "", "these nodes run the control plane");
        } else if ("fargate".equals(labels.get("eks.amazonaws.com/compute-type"))
                || "virtual-kubelet".equals(labels.get("type"))) {
            return new Identity("(virtual)", "", "these nodes are virtual, and are paid for by the pod");
        }
        Optional<String> key = keys.stream()
                .filter(each -> !labels.getOrDefault(each, "").isEmpty())
                .findFirst();
        return key.map(found -> new Identity(labels.getOrDefault(found, ""), found, ""))
                .orElse(new Identity("(unlabelled)", "", ""));
    }
}
