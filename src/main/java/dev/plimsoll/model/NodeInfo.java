package dev.plimsoll.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAddress;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeSpec;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Taint;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * What Plimsoll keeps of a Node.
 *
 * @param annotations only those of Plimsoll, the operators it replaces and the autoscalers
 * @param readyStatus of the Ready condition: True, False, Unknown, or empty before the kubelet has reported
 * @param capacity and {@code allocatable}: the stored quantities, by resource name
 * @param advertised allocatable as the scheduler sees it
 * @param real allocatable before overcommit
 */
public record NodeInfo(
        String name,
        String uid,
        String resourceVersion,
        Map<String, String> labels,
        Map<String, String> annotations,
        List<Taint> taints,
        boolean unschedulable,
        String readyStatus,
        List<String> addresses,
        Map<String, String> capacity,
        Map<String, String> allocatable,
        Size advertised,
        Size real) {
    /** The kubelet writes them, and the API server sets no limit. */
    private static final int MOST_ADDRESSES = 1024;

    public static NodeInfo of(JsonNode node) {
        return of(Json.bind(node, Node.class, "Node"));
    }

    public static NodeInfo of(Node node) {
        ObjectMeta metadata = node.getMetadata();
        NodeSpec spec = Objects.requireNonNullElseGet(node.getSpec(), NodeSpec::new);
        NodeStatus status = Objects.requireNonNullElseGet(node.getStatus(), NodeStatus::new);
        Map<String, String> annotations = Compact.annotations(metadata.getAnnotations());
        Map<String, String> allocatable = Compact.map(status.getAllocatable());
        Size advertised = Size.of(allocatable.get("cpu"), allocatable.get("memory"));
        return new NodeInfo(
                Compact.text(metadata.getName()),
                requireNonNullElse(metadata.getUid(), ""),
                requireNonNullElse(metadata.getResourceVersion(), ""),
                Compact.map(metadata.getLabels()),
                annotations,
                Compact.list(spec.getTaints()),
                Boolean.TRUE.equals(spec.getUnschedulable()),
                Compact.list(status.getConditions()).stream()
                        .filter(condition -> "Ready".equals(condition.getType()))
                        .map(NodeCondition::getStatus)
                        .map(Compact::text)
                        .findFirst()
                        .orElse(""),
                Compact.list(status.getAddresses()).stream()
                        .limit(MOST_ADDRESSES)
                        .map(NodeAddress::getAddress)
                        .map(Compact::text)
                        .toList(),
                Compact.map(status.getCapacity()),
                allocatable,
                advertised,
                new Size(
                        SizeField.CPU_ALLOCATABLE.real(annotations, advertised.cpuMillis()),
                        SizeField.MEMORY_ALLOCATABLE.real(annotations, advertised.memoryBytes())));
    }

    public ObjectRef ref() {
        return ResourceType.NODE.named(name);
    }

    public boolean ready() {
        return readyStatus.equals("True");
    }

    public boolean hasTaint(String key) {
        for (Taint taint : taints) {
            if (key.equals(taint.getKey())) {
                return true;
            }
        }
        return false;
    }
}
