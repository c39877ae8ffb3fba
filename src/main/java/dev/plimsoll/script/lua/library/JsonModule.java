package dev.plimsoll.script.lua.library;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.collect.Sets;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.script.CallBudget;
import dev.plimsoll.script.Sizes;
import dev.plimsoll.script.lua.vm.Arguments;
import dev.plimsoll.script.lua.vm.JsonToLua;
import dev.plimsoll.script.lua.vm.LuaError;
import dev.plimsoll.script.lua.vm.Numbers;
import dev.plimsoll.script.lua.vm.Table;
import dev.plimsoll.script.lua.vm.Utf8;
import dev.plimsoll.script.lua.vm.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code require("json")}. */
final class JsonModule {
    private static final int TREE_BYTES_PER_BYTE = 24;
    private static final int DEEPEST = 200;
    /** What the YAML reader lets aliases expand to, however short the text. */
    private static final int ALIAS_BYTES = 24 << 20;

    static final Library MEMBERS = new Library()
            .many("decode", a -> read(a, JsonModule::parse))
            .many("fromYAML", JsonModule::fromYaml)
            .many("encode", a -> write(a, JsonModule::print))
            .many("toYAML", a -> write(a, YamlText::of));

    private final CallBudget budget;
    private final Set<Table> seen = Sets.newIdentityHashSet();

    private JsonModule(CallBudget budget) {
        this.budget = budget;
    }

    private static Object[] fromYaml(Arguments a) {
        if (a.string(1).contains("&") && a.string(1).contains("*")) {
            a.budget.reserve(ALIAS_BYTES);
        }
        return read(a, text -> YamlText.parse(text, "YAML"));
    }

    private static Object[] read(Arguments a, Function<String, JsonNode> parser) {
        String text = a.string(1);
        a.budget.reserve((long) text.length() * TREE_BYTES_PER_BYTE);
        try {
            return new Object[] {JsonToLua.eager(parser.apply(Utf8.decode(text)), a.budget)};
        } catch (BadInputException e) {
            return BaseLibrary.failure(e.getMessage());
        }
    }

    private static JsonNode parse(String text) {
        try {
            return Json.MAPPER
                    .readerFor(JsonNode.class)
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readValue(text);
        } catch (JsonProcessingException e) {
            throw new BadInputException("invalid JSON: " + e.getOriginalMessage(), e);
        }
    }

    private static Object[] write(Arguments a, Function<JsonNode, String> printer) {
        Object value = a.any(1);
        try {
            Object plain = new JsonModule(a.budget).plain(value, 0);
            return Values.of(Utf8.encode(
                    printer.apply(plain == null ? NullNode.getInstance() : Json.MAPPER.valueToTree(plain))));
        } catch (LuaError e) {
            return BaseLibrary.failure(e.describe());
        }
    }

    /** Go escapes the characters that matter in HTML, and scripts may compare or hash the text. */
    private static String print(JsonNode tree) {
        return tree.toString().replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026");
    }

    /** The value as Java maps, lists and scalars. */
    private @Nullable Object plain(@Nullable Object value, int depth) {
        // An escape takes up to six bytes, and YAML indents each level.
        budget.reserve(Sizes.OBJECT_BYTES + 2L * depth + (value instanceof String text ? 6L * text.length() : 0));
        if (value == null || value instanceof Boolean) {
            return value;
        } else if (value instanceof String text) {
            return Utf8.decode(text);
        } else if (value instanceof Double number && Double.isFinite(number)) {
            return Numbers.isWhole(number) ? (Object) number.longValue() : (Object) Numbers.shortest(number);
        } else if (value instanceof Table table) {
            return container(table, depth);
        }
        throw new LuaError(
                "cannot encode " + (value instanceof Double ? Values.text(value) : Values.type(value)) + " to JSON");
    }

    private Object container(Table table, int depth) {
        if (!seen.add(table) || depth > DEEPEST) {
            throw new LuaError("cannot encode recursively nested tables to JSON");
        }
        List<@Nullable Object> items = new ArrayList<>();
        Map<Object, @Nullable Object> fields = new TreeMap<>();
        table.forEach((key, member) -> {
            if (key instanceof String && items.isEmpty()) {
                fields.put(requireNonNull(plain(key, depth)), plain(member, depth + 1));
            } else if (!(key instanceof Double position) || !fields.isEmpty()) {
                throw new LuaError("cannot encode mixed or invalid key types");
            } else if (position != items.size() + 1) {
                throw new LuaError("cannot encode sparse array");
            } else {
                items.add(plain(member, depth + 1));
            }
        });
        return fields.isEmpty() ? items : fields;
    }
}
