package dev.plimsoll.applyset.objects;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.plimsoll.applyset.verbs.PlanException;
import dev.plimsoll.model.text.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Works out the result of a server-side apply where the server cannot be asked: before a change of ownership, or while
 * it refuses every write. The managers' {@code fieldsV1} stand in for the schema. The result is only ever shown or
 * dry-run, never stored.
 */
public final class LocalApply {
    private LocalApply() {}

    /** A missing {@code wanted} removes what is ours alone; the result is missing if that is everything. */
    public static JsonNode merge(JsonNode live, JsonNode wanted, JsonNode ours, List<JsonNode> others) {
        boolean dropped = wanted.isMissingNode() || wanted.isNull();
        List<JsonNode> owners =
                others.stream().filter(fields -> !fields.isMissingNode()).toList();
        if (dropped && (ours.isMissingNode() || owners.isEmpty())) {
            return ours.isMissingNode() ? live : MissingNode.getInstance();
        }
        List<JsonNode> all = Stream.concat(Stream.of(ours), owners.stream())
                .filter(fields -> !fields.isMissingNode())
                .toList();
        boolean atomic = !all.isEmpty() && all.stream().allMatch(JsonNode::isEmpty);
        if (live.isObject() && (dropped || (wanted.isObject() && !atomic))) {
            ObjectNode merged = Json.object();
            Stream.concat(live.propertyStream(), wanted.propertyStream())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .forEach(key -> {
                        JsonNode value = child(live.path(key), wanted.path(key), "f:" + key, ours, owners);
                        if (!value.isMissingNode()) {
                            merged.set(key, value);
                        }
                    });
            return merged;
        }
        if (live.isArray() && (dropped || wanted.isArray()) && !all.isEmpty() && !atomic) {
            return mergeItems(live, wanted, ours, owners, all);
        }
        return dropped ? live : wanted;
    }

    private static JsonNode child(JsonNode live, JsonNode wanted, String key, JsonNode ours, List<JsonNode> others) {
        return merge(
                live,
                wanted,
                ours.path(key),
                others.stream().map(fields -> fields.path(key)).toList());
    }

    private static JsonNode mergeItems(
            JsonNode live, JsonNode wanted, JsonNode ours, List<JsonNode> others, List<JsonNode> all) {
        Map<String, JsonNode> keys = new LinkedHashMap<>();
        all.stream()
                .flatMap(JsonNode::propertyStream)
                .map(Map.Entry::getKey)
                .filter(key -> key.startsWith("k:") || key.startsWith("v:"))
                .forEach(key -> keys.computeIfAbsent(key, LocalApply::identity));
        List<JsonNode> unmatched = new ArrayList<>(live.valueStream().toList());
        ArrayNode merged = Json.MAPPER.createArrayNode();
        for (JsonNode item : wanted) {
            String key = keyOf(item, keys);
            JsonNode identity = keys.getOrDefault(key, item);
            int at = Iterables.indexOf(unmatched, old -> matches(old, key, identity));
            merged.add(at < 0 ? item : child(unmatched.remove(at), item, key, ours, others));
        }
        for (JsonNode item : unmatched) {
            JsonNode rest = child(item, MissingNode.getInstance(), keyOf(item, keys), ours, others);
            if (!rest.isMissingNode()) {
                merged.add(rest);
            }
        }
        return merged;
    }

    private static String keyOf(JsonNode item, Map<String, JsonNode> keys) {
        return keys.entrySet().stream()
                .filter(key -> matches(item, key.getKey(), key.getValue()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse("");
    }

    private static boolean matches(JsonNode item, String key, JsonNode identity) {
        if (!key.startsWith("k:")) {
            return Json.same(item, identity);
        }
        // A manifest may leave a part of the key to its default, as a port does its protocol.
        return identity.propertyStream().anyMatch(part -> item.has(part.getKey()))
                && identity.propertyStream()
                        .allMatch(part ->
                                !item.has(part.getKey()) || Json.same(item.path(part.getKey()), part.getValue()));
    }

    private static JsonNode identity(String key) {
        try {
            return Json.MAPPER.readTree(key.substring("k:".length()));
        } catch (JsonProcessingException e) {
            throw new PlanException("metadata.managedFields has a key that is not JSON", e);
        }
    }
}
