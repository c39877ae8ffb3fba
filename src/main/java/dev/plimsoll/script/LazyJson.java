package dev.plimsoll.script;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ForwardingList;
import com.google.common.collect.ForwardingMap;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Read-only JSON nodes that make their members when asked, and keep them only until the next garbage collection. A tree
 * takes many times the size of its text, so looking at one corner of each of many objects must not leave trees behind.
 */
public final class LazyJson {
    private LazyJson() {}

    public static ObjectNode object(Supplier<Map<String, JsonNode>> members) {
        return new ObjectNode(JsonNodeFactory.instance, new ForwardingMap<>() {
            private @Nullable WeakReference<Map<String, JsonNode>> recent;

            @Override
            protected Map<String, JsonNode> delegate() {
                Map<String, JsonNode> made = recent == null ? null : recent.get();
                if (made == null) {
                    made = members.get();
                    recent = new WeakReference<>(made);
                }
                return made;
            }
        });
    }

    public static ArrayNode array(Supplier<List<JsonNode>> items) {
        return new ArrayNode(JsonNodeFactory.instance, new ForwardingList<>() {
            private @Nullable WeakReference<List<JsonNode>> recent;

            @Override
            protected List<JsonNode> delegate() {
                List<JsonNode> made = recent == null ? null : recent.get();
                if (made == null) {
                    made = items.get();
                    recent = new WeakReference<>(made);
                }
                return made;
            }
        });
    }
}
