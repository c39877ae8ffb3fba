package dev.plimsoll.evaluation.policy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ForwardingList;
import com.google.common.collect.ForwardingMap;
import com.google.common.collect.Lists;
import dev.plimsoll.cluster.Json;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A JSON object or array as text, which is several times smaller than a tree. Its bulky members are kept apart and parsed
 * only when read, as most scripts look at a corner of each object.
 *
 * @param text has a null in the place of each of the parts
 */
record PackedJson(String text, Map<String, PackedJson> parts) {
    private static final Set<String> BULKY = Set.of("spec", "status", "data", "metadata", "managedFields");
    private static final int LEVELS = 2;

    static PackedJson of(JsonNode object) {
        return of(object, LEVELS);
    }

    private static PackedJson of(JsonNode container, int levels) {
        if (levels == 0 || container.isArray()) {
            return new PackedJson(container.toString(), Map.of());
        }
        ObjectNode rest = Json.object();
        Map<String, PackedJson> parts = new HashMap<>();
        container.forEachEntry((name, member) -> {
            if (member.isContainerNode() && BULKY.contains(name)) {
                parts.put(name, of(member, levels - 1));
                rest.putNull(name);
            } else {
                rest.set(name, member);
            }
        });
        return new PackedJson(rest.toString(), Map.copyOf(parts));
    }

    /** A new tree at each call. */
    JsonNode unpack() {
        if (text.startsWith("[")) {
            Supplier<List<JsonNode>> items = Suppliers.memoize(() -> Lists.newArrayList(parse()));
            return new ArrayNode(JsonNodeFactory.instance, new ForwardingList<>() {
                @Override
                protected List<JsonNode> delegate() {
                    return items.get();
                }
            });
        }
        Supplier<Map<String, JsonNode>> members = Suppliers.memoize(this::members);
        return new ObjectNode(JsonNodeFactory.instance, new ForwardingMap<>() {
            @Override
            protected Map<String, JsonNode> delegate() {
                return members.get();
            }
        });
    }

    private Map<String, JsonNode> members() {
        Map<String, JsonNode> members = new LinkedHashMap<>();
        parse().forEachEntry(members::put);
        parts.forEach((name, part) -> members.put(name, part.unpack()));
        return members;
    }

    private JsonNode parse() {
        try {
            return Json.MAPPER.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
