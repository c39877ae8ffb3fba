package dev.plimsoll.applyset.dryrun;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.plimsoll.applyset.objects.ManagedFields;
import dev.plimsoll.applyset.verbs.FieldChange;
import dev.plimsoll.model.text.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields in which two objects differ, with the values of Secrets masked wherever one is nested. */
public final class FieldDiff {
    private static final JsonNode HIDDEN = TextNode.valueOf("(hidden)");
    private static final Pattern BARE_KEY = Pattern.compile("[\\w-]+");
    private static final Set<String> OPEN_IN_A_SECRET = Set.of("apiVersion", "kind", "metadata", "type", "immutable");

    private final List<FieldChange> found = new ArrayList<>();

    private FieldDiff() {}

    public static List<FieldChange> between(JsonNode before, JsonNode after) {
        FieldDiff diff = new FieldDiff();
        diff.compare("", before, after, false);
        return List.copyOf(diff.found);
    }

    private void compare(String path, JsonNode before, JsonNode after, boolean secret) {
        if (Json.same(before, after)) {
            return;
        }
        if (before.isEmpty() && after.isEmpty()) {
            record(path, before, after, secret);
        } else if (both(before, after, JsonNode::isObject)) {
            compareFields(path, before, after, secret);
        } else if (both(before, after, JsonNode::isArray)) {
            compareItems(path, before, after, secret);
        } else {
            compare(path, before, MissingNode.getInstance(), secret);
            compare(path, MissingNode.getInstance(), after, secret);
        }
    }

    private static boolean both(JsonNode before, JsonNode after, Predicate<JsonNode> shape) {
        return (before.isMissingNode() || shape.test(before)) && (after.isMissingNode() || shape.test(after));
    }

    private void compareFields(String path, JsonNode before, JsonNode after, boolean secret) {
        Set<String> keys = new TreeSet<>();
        before.fieldNames().forEachRemaining(keys::add);
        after.fieldNames().forEachRemaining(keys::add);
        for (String key : keys) {
            String step = BARE_KEY.matcher(key).matches()
                    ? (path.isEmpty() ? "" : ".") + key
                    : "[" + TextNode.valueOf(key) + "]";
            // The annotation repeats the whole object, secret values included.
            boolean hide = secret
                    || key.equals(ManagedFields.LAST_APPLIED)
                    || isSecret(path, before, key)
                    || isSecret(path, after, key);
            compare(path + step, before.path(key), after.path(key), hide);
        }
    }

    /** A manifest that the server has not checked may have its values under a misspelt or misplaced key. */
    private static boolean isSecret(String path, JsonNode parent, String key) {
        boolean values = key.equals("data") || key.equals("stringData");
        return switch (parent.path("kind").asText()) {
            // Without metadata it is a reference to a Secret, whose name is worth showing.
            case "Secret" -> parent.has("metadata") ? !OPEN_IN_A_SECRET.contains(key) : values;
            case "SecretList" -> key.equals("items");
            default -> values && path.endsWith("metadata");
        };
    }

    private void compareItems(String path, JsonNode before, JsonNode after, boolean secret) {
        // A script among a container's arguments is compared by itself, so that it can be shown line by line.
        if (Stream.concat(before.valueStream(), after.valueStream()).allMatch(JsonNode::isValueNode)
                && !(hasSeveralLines(before) && hasSeveralLines(after))) {
            record(path, before, after, secret);
            return;
        }
        Map<String, JsonNode> old = byName(before);
        Map<String, JsonNode> next = byName(after);
        boolean sameOrder = Iterables.elementsEqual(
                Sets.intersection(old.keySet(), next.keySet()), Sets.intersection(next.keySet(), old.keySet()));
        if (old.size() == before.size() && next.size() == after.size() && sameOrder) {
            JsonNode none = MissingNode.getInstance();
            for (String name : Sets.union(old.keySet(), next.keySet())) {
                compare(
                        path + "[name=" + name + "]",
                        old.getOrDefault(name, none),
                        next.getOrDefault(name, none),
                        secret);
            }
        } else {
            for (int i = 0; i < Math.max(before.size(), after.size()); i++) {
                compare(path + "[" + i + "]", before.path(i), after.path(i), secret);
            }
        }
    }

    private static boolean hasSeveralLines(JsonNode list) {
        return list.valueStream().anyMatch(item -> item.asText().contains("\n"));
    }

    private static Map<String, JsonNode> byName(JsonNode list) {
        Map<String, JsonNode> items = new LinkedHashMap<>();
        list.valueStream()
                .filter(item -> item.path("name").asText().matches("[\\w.-]+"))
                .forEach(item -> items.put(item.path("name").asText(), item));
        return items;
    }

    private void record(String path, JsonNode before, JsonNode after, boolean secret) {
        found.add(new FieldChange(path, shown(before, secret), shown(after, secret)));
    }

    private static @Nullable JsonNode shown(JsonNode value, boolean secret) {
        if (value.isMissingNode()) {
            return null;
        }
        return secret ? HIDDEN : value;
    }
}
