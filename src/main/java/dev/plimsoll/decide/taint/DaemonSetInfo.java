package dev.plimsoll.decide.taint;

import com.google.common.base.Strings;
import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodShape;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.api.model.apps.DaemonSetUpdateStrategy;
import io.fabric8.kubernetes.api.model.apps.RollingUpdateDaemonSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What Plimsoll keeps of a DaemonSet.
 *
 * @param templateGeneration as in its pods' {@code pod-template-generation} label
 * @param surges whether a rollout starts a node's new pod before it stops the old one
 */
public record DaemonSetInfo(
        ObjectRef ref,
        String uid,
        String templateGeneration,
        boolean surges,
        boolean hostNetwork,
        String nodeName,
        PodShape template) {

    public static final ResourceType TYPE = new ResourceType("apps", "v1", "DaemonSet", "daemonsets", true);

    private static final Set<String> ALWAYS_TOLERATED = Set.of(
            "node.kubernetes.io/not-ready:NoExecute",
            "node.kubernetes.io/unreachable:NoExecute",
            "node.kubernetes.io/disk-pressure:NoSchedule",
            "node.kubernetes.io/memory-pressure:NoSchedule",
            "node.kubernetes.io/pid-pressure:NoSchedule",
            "node.kubernetes.io/unschedulable:NoSchedule");
    private static final String TOLERATED_ON_HOST_NETWORK = "node.kubernetes.io/network-unavailable:NoSchedule";

    /** Null for one that is being deleted, which makes no more pods. */
    public static @Nullable DaemonSetInfo of(DaemonSet daemonSet) {
        ObjectMeta metadata = daemonSet.getMetadata();
        if (metadata.getDeletionTimestamp() != null) {
            return null;
        }
        PodSpec pod = daemonSet.getSpec().getTemplate().getSpec();
        return new DaemonSetInfo(
                TYPE.named(metadata.getNamespace(), metadata.getName()),
                metadata.getUid(),
                metadata.getAnnotations().getOrDefault("deprecated.daemonset.template.generation", ""),
                Optional.ofNullable(daemonSet.getSpec().getUpdateStrategy())
                        .filter(strategy -> "RollingUpdate".equals(strategy.getType()))
                        .map(DaemonSetUpdateStrategy::getRollingUpdate)
                        .map(RollingUpdateDaemonSet::getMaxSurge)
                        .filter(surge -> !String.valueOf(surge.getValue()).matches("0+%?"))
                        .isPresent(),
                Boolean.TRUE.equals(pod.getHostNetwork()),
                Strings.nullToEmpty(pod.getNodeName()),
                PodInfo.of(new Pod("v1", "Pod", null, pod, null)).shape());
    }

    /** Whether Plimsoll's taints, and nothing else, make its controller pass the node over. */
    boolean keptOff(NodeInfo node) {
        return (nodeName.isEmpty() || nodeName.equals(node.name()))
                && NodeRules.select(template, node)
                && !TaintList.toleratedBy(template, node)
                && node.taints().stream().allMatch(taint -> TaintList.isOurs(taint) || tolerates(taint));
    }

    private boolean tolerates(Taint taint) {
        String spelled = taint.getKey() + ":" + taint.getEffect();
        return TaintList.PREFER_NO_SCHEDULE.equals(taint.getEffect())
                || ALWAYS_TOLERATED.contains(spelled)
                || (hostNetwork && spelled.equals(TOLERATED_ON_HOST_NETWORK))
                || NodeRules.tolerate(template, taint);
    }
}
