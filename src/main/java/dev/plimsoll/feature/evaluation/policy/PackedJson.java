package dev.plimsoll.feature.evaluation.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Strings;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.script.LazyJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/**
 * A JSON object or array as UTF-8, which is several times smaller than a tree. It is parsed one level at a time, as it is
 * read. Its bulky members are kept apart, so that a look at one corner need not even skip over them.
 */
final class PackedJson {
    private static final Set<String> BULKY = Set.of("spec", "status", "data", "metadata", "managedFields");
    private static final int LEVELS = 2;
    private static final int OVERHEAD_BYTES = 80;

    /** Has a null in the place of each of the parts. */
    private final byte[] text;

    private final Map<String, PackedJson> parts;

    private PackedJson(JsonNode rest, Map<String, PackedJson> parts) {
        text = rest.toString().getBytes(UTF_8);
        this.parts = Map.copyOf(parts);
    }

    static PackedJson of(JsonNode object) {
        return of(object, LEVELS);
    }

    private static PackedJson of(JsonNode container, int levels) {
        if (levels == 0 || container.isArray()) {
            return new PackedJson(container, Map.of());
        }
        ObjectNode rest = Json.object();
        Map<String, PackedJson> parts = new HashMap<>();
        container.forEachEntry((name, member) -> {
            if (member.isContainerNode() && BULKY.contains(name)) {
                parts.put(name.intern(), of(member, levels - 1));
                rest.putNull(name);
            } else {
                rest.set(name, member);
            }
        });
        return new PackedJson(rest, parts);
    }

    /** An estimate of the memory that it takes. */
    long bytes() {
        return OVERHEAD_BYTES
                + text.length
                + parts.values().stream().mapToLong(PackedJson::bytes).sum();
    }

    /** The same for the same text, and as good as never for another. */
    long fingerprint() {
        Hasher hasher = Hashing.murmur3_128().newHasher().putBytes(text);
        new TreeMap<>(parts)
                .forEach((name, part) -> hasher.putString(name, UTF_8).putLong(part.fingerprint()));
        return hasher.hash().asLong();
    }

    /** A read-only view. */
    JsonNode unpack() {
        return view(0, text.length);
    }

    private JsonNode view(int from, int to) {
        return text[from] == '[' ? LazyJson.array(() -> items(from, to)) : LazyJson.object(() -> members(from, to));
    }

    private List<JsonNode> items(int from, int to) {
        List<JsonNode> items = new ArrayList<>();
        readLevel(from, to, (name, item) -> items.add(item));
        return items;
    }

    private Map<String, JsonNode> members(int from, int to) {
        Map<String, JsonNode> members = new LinkedHashMap<>();
        readLevel(from, to, members::put);
        if (from == 0) {
            parts.forEach((name, part) -> members.put(name, part.unpack()));
        }
        return members;
    }

    private void readLevel(int from, int to, BiConsumer<String, JsonNode> action) {
        try (JsonParser parser = Json.MAPPER.createParser(text, from, to - from)) {
            parser.nextToken();
            for (JsonToken token = parser.nextValue(); !token.isStructEnd(); token = parser.nextValue()) {
                String name = Strings.nullToEmpty(parser.currentName());
                if (token.isStructStart()) {
                    int start = from + (int) parser.currentTokenLocation().getByteOffset();
                    parser.skipChildren();
                    action.accept(
                            name,
                            view(
                                    start,
                                    from + (int) parser.currentTokenLocation().getByteOffset() + 1));
                } else {
                    action.accept(
                            name,
                            token == JsonToken.VALUE_STRING
                                    ? TextNode.valueOf(parser.getText())
                                    : Json.MAPPER.readTree(parser));
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
