package dev.plimsoll.feature.evaluation.result;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** A table that a script returned. Keys match in any case, absent ones are false or empty, and types are strict. */
public record ScriptTable(JsonNode table, String path) {
    private JsonNode get(String key) {
        return table.has(key)
                ? table.path(key)
                : table.propertyStream()
                        .filter(entry -> entry.getKey().equalsIgnoreCase(key))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(MissingNode.getInstance());
    }

    private JsonNode get(String key, Predicate<JsonNode> fits, String wanted) {
        JsonNode value = get(key);
        if (!value.isMissingNode() && !value.isNull() && !fits.test(value)) {
            String found = value.isContainerNode()
                    ? "a table"
                    : "the " + value.getNodeType().name().toLowerCase(Locale.ROOT) + " "
                            + Ascii.truncate(value.toString(), 40, "...");
            throw new PolicyException(
                    PolicyProblem.of(field(key), "must be " + wanted + ", not " + found, "must be " + wanted));
        }
        return value;
    }

    public String field(String key) {
        return path + "." + key;
    }

    public boolean flag(String key) {
        return get(key, JsonNode::isBoolean, "true or false").asBoolean();
    }

    public String text(String key) {
        return get(key, JsonNode::isTextual, "a string").asText("");
    }

    public JsonNode object(String key) {
        return get(key, JsonNode::isObject, "an object");
    }

    /** Lua has one empty table for both lists and objects. */
    public List<ScriptTable> tables(String key) {
        List<ScriptTable> tables = new ArrayList<>();
        for (JsonNode item : get(key, value -> value.isArray() || (value.isObject() && value.isEmpty()), "a list")) {
            String at = field(key) + "[" + (tables.size() + 1) + "]";
            if (!item.isObject()) {
                throw new PolicyException(at, "must be a table with named fields");
            }
            tables.add(new ScriptTable(item, at));
        }
        return tables;
    }
}
