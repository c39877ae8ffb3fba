package dev.plimsoll.feature.rebalance;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.base.Suppliers;
import dev.plimsoll.model.PodInfo;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The cluster's pods, by what would replace them. */
final class Workloads {
    private final Supplier<Map<String, List<PodInfo>>> pods;

    /** The index is built on first use, so a pass with no hot node never pays for it. */
    Workloads(Collection<PodInfo> all) {
        pods = Suppliers.memoize(() -> all.stream()
                .filter(pod -> pod.owner() != null && !pod.finished())
                .collect(groupingBy(Workloads::nameOf)));
    }

    /** As {@code Deployment shop/web}. The ReplicaSets of a rollout are one workload. */
    static String nameOf(PodInfo pod) {
        PodInfo.Owner owner = requireNonNull(pod.owner());
        String suffix = "-" + pod.labels().get("pod-template-hash");
        return pod.ownedBy("ReplicaSet") && owner.name().endsWith(suffix)
                ? "Deployment " + pod.namespace() + "/"
                        + owner.name().substring(0, owner.name().length() - suffix.length())
                : owner.kind() + " " + pod.namespace() + "/" + owner.name();
    }

    /** Terminating ones too. */
    List<PodInfo> podsOf(String workload) {
        return pods.get().getOrDefault(workload, List.of());
    }

    static boolean serving(PodInfo pod) {
        return pod.ready() && !pod.terminating();
    }
}
