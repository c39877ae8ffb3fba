package dev.plimsoll.applyset.objects;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * An object's {@code managedFields}, with fields handed to the set's manager. Server-side apply removes a field only if
 * the applier alone owned it, so that is how a field goes that {@code kubectl apply} or a default once set.
 *
 * @param ours the set's entry
 * @param others every other entry
 * @param taken whether anything was handed over
 */
public record ManagedFields(ObjectNode live, ObjectNode ours, List<JsonNode> others, boolean taken) {
    public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
    private static final String FIELDS = "fieldsV1";

    public static ManagedFields of(ObjectNode live) {
        ObjectNode ours = Json.object()
                .put("manager", Members.FIELD_MANAGER)
                .put("operation", "Apply")
                .put("apiVersion", live.path("apiVersion").asText())
                .put("fieldsType", "FieldsV1");
        List<JsonNode> others = new ArrayList<>();
        for (JsonNode entry : live.at("/metadata/managedFields")) {
            if (manager(entry).equals(Members.FIELD_MANAGER) && isApply(entry)) {
                ours = entry.deepCopy();
            } else {
                others.add(entry);
            }
        }
        return new ManagedFields(live, ours, others, false);
    }

    /** As {@code kubectl apply --server-side} does: from every manager of the last-applied annotation. */
    public ManagedFields takenFromClientSideApply() {
        Set<String> managers = others.stream()
                .filter(entry -> !isApply(entry)
                        && (owns(entry, List.of("metadata", "annotations", LAST_APPLIED))
                                || manager(entry).equals("kubectl-client-side-apply")))
                .map(ManagedFields::manager)
                .collect(toSet());
        return taking(entry -> !isApply(entry) && managers.contains(manager(entry)));
    }

    /** From {@code kubectl apply --server-side}. */
    public ManagedFields takenFromServerSideKubectl() {
        return taking(entry -> isApply(entry) && manager(entry).matches("kubectl(-last-applied)?"));
    }

    /** Never from a subresource's entry: status and scale are not the manifest's. */
    public ManagedFields taking(Predicate<JsonNode> from) {
        ObjectNode entry = ours.deepCopy();
        List<JsonNode> rest = new ArrayList<>();
        for (JsonNode other : others) {
            if (!other.has("subresource") && from.test(other)) {
                union(entry.withObjectProperty(FIELDS), other.path(FIELDS));
            } else {
                rest.add(other);
            }
        }
        return new ManagedFields(live, entry, rest, taken || rest.size() < others.size());
    }

    /** One field with all that is under it, from whoever has it. */
    public ManagedFields takingField(List<String> path) {
        String leaf = "f:" + Iterables.getLast(path);
        ObjectNode entry = ours.deepCopy();
        ObjectNode parent = entry.withObjectProperty(FIELDS);
        List<String> above = path.subList(0, path.size() - 1);
        for (String key : above) {
            parent = parent.withObjectProperty("f:" + key);
        }
        parent.putObject(leaf);
        List<JsonNode> rest = others.stream().<JsonNode>map(JsonNode::deepCopy).toList();
        for (JsonNode other : rest) {
            if (at(other, above) instanceof ObjectNode fields) {
                fields.remove(leaf);
            }
        }
        return new ManagedFields(live, entry, rest, true);
    }

    /** The other managers of a field; of any field, for an empty path. */
    public List<String> otherManagers(List<String> path) {
        return others.stream()
                .filter(entry ->
                        owns(entry, path) && !entry.path("subresource").asText().equals("status"))
                .map(ManagedFields::manager)
                .distinct()
                .toList();
    }

    /** Records the handover, unless the object has changed meanwhile. */
    public Step handover(ObjectRef ref) {
        ObjectNode patch = Json.object();
        patch.withObjectProperty("metadata").putArray("managedFields").add(ours).addAll(others);
        return new Step.Patch(ref, "", Precondition.of(live), patch, "take over its fields");
    }

    /** What applying the manifest would give after the handover, before defaults and admission. */
    public ObjectNode afterApplying(ObjectNode manifest) {
        return (ObjectNode) LocalApply.merge(
                live,
                manifest,
                ours.path(FIELDS),
                others.stream().map(entry -> entry.path(FIELDS)).toList());
    }

    private static void union(ObjectNode into, JsonNode fields) {
        fields.forEachEntry((key, more) -> {
            // An empty node means the field itself; beside children that is spelt with a dot.
            boolean itself = into.has(key) && into.path(key).isEmpty() != more.isEmpty();
            union(into.withObjectProperty(key), more);
            if (itself) {
                into.withObjectProperty(key).putObject(".");
            }
        });
    }

    public static boolean owns(JsonNode entry, List<String> path) {
        return !at(entry, path).isMissingNode();
    }

    private static JsonNode at(JsonNode entry, List<String> path) {
        JsonNode node = entry.path(FIELDS);
        for (String key : path) {
            node = node.path("f:" + key);
        }
        return node;
    }

    public static String manager(JsonNode entry) {
        return entry.path("manager").asText();
    }

    private static boolean isApply(JsonNode entry) {
        return entry.path("operation").asText().equals("Apply");
    }
}
