package dev.plimsoll.taint;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.fit.NodeRules;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodShape;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What Plimsoll keeps of a DaemonSet.
 *
 * @param templateGeneration as in its pods' {@code pod-template-generation} label
 * @param surges whether a rollout starts a node's new pod before it stops the old one
 */
record DaemonSetInfo(
        ObjectRef ref,
        String uid,
        String templateGeneration,
        boolean surges,
        boolean hostNetwork,
        String nodeName,
        PodShape template) {

    static final ResourceType TYPE = new ResourceType("apps", "v1", "DaemonSet", "daemonsets", true);

    private static final Set<String> ALWAYS_TOLERATED = Set.of(
            "node.kubernetes.io/not-ready:NoExecute",
            "node.kubernetes.io/unreachable:NoExecute",
            "node.kubernetes.io/disk-pressure:NoSchedule",
            "node.kubernetes.io/memory-pressure:NoSchedule",
            "node.kubernetes.io/pid-pressure:NoSchedule",
            "node.kubernetes.io/unschedulable:NoSchedule");
    private static final String TOLERATED_ON_HOST_NETWORK = "node.kubernetes.io/network-unavailable:NoSchedule";

    /** Null for one that is being deleted, which makes no more pods. */
    static @Nullable DaemonSetInfo of(JsonNode object) {
        if (object.path("metadata").hasNonNull("deletionTimestamp")) {
            return null;
        }
        JsonNode template = object.at("/spec/template");
        JsonNode strategy = object.at("/spec/updateStrategy");
        return new DaemonSetInfo(
                TYPE.of(object),
                object.at("/metadata/uid").asText(),
                object.at("/metadata/annotations/deprecated.daemonset.template.generation")
                        .asText(),
                strategy.path("type").asText().equals("RollingUpdate")
                        && !strategy.at("/rollingUpdate/maxSurge").asText("0").matches("0+%?"),
                template.at("/spec/hostNetwork").asBoolean(),
                template.at("/spec/nodeName").asText(),
                PodInfo.of(Json.object().<ObjectNode>set("spec", template.path("spec")))
                        .shape());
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
