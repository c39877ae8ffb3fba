package dev.plimsoll.decide.overcommit.size;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** What to store in place of another writer's node status. It applies what the node records, and reads no config. */
public final class NodeStatusRewrite {
    /** How often a kubelet reports an unchanged status when nothing rewrites it. */
    public static final Duration HEARTBEAT_EVERY = Duration.ofMinutes(5);

    private static final String HEARTBEAT = "lastHeartbeatTime";
    private static final Map<String, List<String>> EDITED = Map.of(
            "metadata", List.of("labels", "annotations"),
            "status", List.of("capacity", "allocatable", "conditions"));

    private NodeStatusRewrite() {}

    /** {@code needed} is what the node's pods need, and is asked only if its real size has changed. */
    public static JsonNode rewrite(JsonNode stored, JsonNode sent, Supplier<Size> needed, Instant now) {
        NodeInfo before = sizesOf(stored);
        NodeInfo incoming = sizesOf(asReported(sent));
        boolean managed = SizeRecord.byPlimsoll(before);
        if (!managed && !SizeRecord.byPlimsoll(incoming)) {
            return sent;
        }
        ObjectNode result = editable(sent);
        Map<String, String> record = SizeRecord.annotations(before);
        SizeField.ALL.forEach(field -> record.remove(field.reportedKey()));
        if (managed) {
            for (ResourceName resource : ResourceName.values()) {
                resize(before, incoming, resource, needed, now).ifPresent(sizing -> sizing.recordIn(record));
            }
            FormerSizes.retire(before, record, now);
            SizeField.ALL.forEach(
                    field -> field.set(result, record.getOrDefault(field.targetKey(), field.stored(incoming))));
            result.withObject("/metadata/labels").put(SizeRecord.MANAGED, "true");
        } else {
            // A stale copy from before the node was released.
            SizeField.ALL.forEach(field -> field.set(result, realAfter(before, incoming, field, now)));
            result.withObject("/metadata/labels").remove(SizeRecord.MANAGED);
        }
        ObjectNode annotations = result.withObject("/metadata/annotations");
        annotations.remove(SizeRecord.KEYS);
        record.forEach(annotations::put);
        return onlyHeartbeat(stored, result) ? stored : result;
    }

    /** The write as it was before the mutating policy, which runs ahead of webhooks, put the targets back. */
    private static JsonNode asReported(JsonNode sent) {
        JsonNode annotations = sent.at("/metadata/annotations");
        List<SizeField> replaced = SizeField.ALL.stream()
                .filter(field -> annotations.has(field.reportedKey()))
                .toList();
        if (replaced.isEmpty()) {
            return sent;
        }
        ObjectNode reported = editable(sent);
        for (SizeField field : replaced) {
            ResourceName resource = field.resource();
            String quantity = annotations.path(field.reportedKey()).asText();
            long present = resource.amount(sent.path("status")
                    .path(field.section())
                    .path(resource.toString())
                    .asText());
            // A note that was stored during an outage does not outrank a size that this write brings.
            if (resource.amount(quantity) > 0
                    && present
                            == resource.amount(
                                    annotations.path(field.targetKey()).asText())) {
                field.set(reported, quantity);
            }
        }
        return reported;
    }

    /** Most of a node is its list of images and its managed fields, which need be neither bound nor copied. */
    private static NodeInfo sizesOf(JsonNode node) {
        ObjectNode sizes = Json.object();
        sizes.set("metadata", shallowCopy(node.path("metadata")).retain("annotations"));
        sizes.set("status", shallowCopy(node.path("status")).retain("capacity", "allocatable"));
        return NodeInfo.of(sizes);
    }

    private static ObjectNode editable(JsonNode node) {
        ObjectNode copy = shallowCopy(node);
        EDITED.forEach((section, parts) -> {
            ObjectNode own = shallowCopy(node.path(section));
            parts.stream()
                    .filter(own::has)
                    .forEach(part -> own.set(part, own.get(part).deepCopy()));
            copy.set(section, own);
        });
        return copy;
    }

    private static ObjectNode shallowCopy(JsonNode object) {
        ObjectNode copy = Json.object();
        object.forEachEntry(copy::set);
        return copy;
    }

    /** Empty while the recorded targets are still right. */
    private static Optional<Sizing> resize(
            NodeInfo before, NodeInfo incoming, ResourceName resource, Supplier<Size> needed, Instant now) {
        SizeField capacity = SizeField.capacity(resource);
        SizeField allocatable = SizeField.allocatable(resource);
        String realCapacity = realAfter(before, incoming, capacity, now);
        String realAllocatable = realAfter(before, incoming, allocatable, now);
        if (stillRight(before, capacity, realCapacity) && stillRight(before, allocatable, realAllocatable)) {
            return Optional.empty();
        }
        return Optional.of(Sizing.of(
                resource,
                realCapacity,
                realAllocatable,
                new Scale(
                        SizeRecord.ratio(before, resource),
                        resource == ResourceName.CPU ? SizeRecord.guaranteedMillis(before) : 0,
                        SizeRecord.inflatesCapacity(before)),
                resource.of(needed.get()),
                SizeRecord.lastAdvertised(before, resource)));
    }

    /**
     * The real quantity once the write turns {@code before} into {@code incoming}. Who writes a value says nothing, as even
     * the kubelet's writes can carry the stored one; a value is real unless it is one that overcommit put there.
     */
    private static String realAfter(NodeInfo before, NodeInfo incoming, SizeField field, Instant now) {
        long amount = field.storedAmount(incoming);
        // A stale PUT can carry an earlier inflated size, however old, together with its record.
        boolean stale = amount == field.recordedTarget(incoming) && amount > field.recordedReal(incoming);
        // The kubelet's routine write carries the real size, which is worth no search.
        boolean former = amount != field.recordedReal(before) && FormerSizes.include(before, field, amount, now);
        boolean inflated =
                stale || former || amount == field.storedAmount(before) || amount == field.recordedTarget(before);
        return amount <= 0 || inflated ? field.real(before) : field.stored(incoming);
    }

    private static boolean stillRight(NodeInfo before, SizeField field, String real) {
        return field.resource().amount(real) == field.recordedReal(before)
                && field.recordedTarget(before) >= field.storedAmount(before);
    }

    /**
     * The kubelet of an inflated node sees a difference every 10 s, and sends a new heartbeat with it. Keeping the stored
     * object then spares etcd the write.
     */
    private static boolean onlyHeartbeat(JsonNode stored, ObjectNode result) {
        JsonNode conditions = result.at("/status/conditions");
        for (int i = 0; i < conditions.size(); i++) {
            if (due(
                    stored.at("/status/conditions").path(i).path(HEARTBEAT),
                    conditions.path(i).path(HEARTBEAT))) {
                return false;
            }
        }
        return withoutBookkeeping(stored).equals(withoutBookkeeping(result));
    }

    private static boolean due(JsonNode last, JsonNode next) {
        if (!last.isTextual() || !next.isTextual()) {
            return !last.equals(next);
        }
        Duration age = Duration.between(Instant.parse(last.asText()), Instant.parse(next.asText()));
        return age.isNegative() || age.compareTo(HEARTBEAT_EVERY) >= 0;
    }

    private static JsonNode withoutBookkeeping(JsonNode node) {
        ObjectNode copy = editable(node);
        copy.withObjectProperty("metadata").remove("managedFields");
        copy.at("/status/conditions").forEach(condition -> ((ObjectNode) condition).remove(HEARTBEAT));
        return copy;
    }
}
