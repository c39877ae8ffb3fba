package dev.plimsoll.script.cel;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.cel.common.values.NullValue;
import dev.plimsoll.script.CallBudget;
import dev.plimsoll.script.Sizes;
import java.util.AbstractMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A JSON object as CEL wants it. A member is converted, and counted against the limits, when it is first read. */
final class CelObject extends AbstractMap<String, Object> {
    private final JsonNode node;
    private final CallBudget budget;
    private final Map<String, Object> converted = new HashMap<>();

    private CelObject(JsonNode node, CallBudget budget) {
        this.node = node;
        this.budget = budget;
    }

    static Object view(JsonNode node, CallBudget budget) {
        budget.reserve(Sizes.OBJECT_BYTES + (node.isTextual() ? node.asText().length() : 0));
        if (node.isObject()) {
            return new CelObject(node, budget);
        } else if (node.isArray()) {
            return node.valueStream().map(item -> view(item, budget)).toList();
        } else if (node.isNumber()) {
            return node.isIntegralNumber() && node.canConvertToLong()
                    ? (Object) node.longValue()
                    : (Object) node.doubleValue();
        } else if (node.isBoolean()) {
            return node.booleanValue();
        }
        return node.isNull() ? NullValue.NULL_VALUE : node.asText();
    }

    @Override
    public int size() {
        return node.size();
    }

    @Override
    public boolean containsKey(Object key) {
        return key instanceof String name && node.has(name);
    }

    @Override
    public @Nullable Object get(Object key) {
        return containsKey(key) ? member((String) key) : null;
    }

    private Object member(String name) {
        return converted.computeIfAbsent(name, unused -> view(node.path(name), budget));
    }

    /** A set that hashed its entries would convert everything below them. */
    @Override
    public Set<Map.Entry<String, Object>> entrySet() {
        return Maps.asMap(Sets.newLinkedHashSet(node::fieldNames), this::member).entrySet();
    }
}
