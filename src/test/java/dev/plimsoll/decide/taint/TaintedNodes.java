package dev.plimsoll.decide.taint;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.text.Json;
import java.util.List;

/** Taints as {@code kubectl taint} spells them. */
public final class TaintedNodes {
    private TaintedNodes() {}

    public static NodeInfo node(String... taints) {
        return named("a", taints);
    }

    static NodeInfo named(String name, String... taints) {
        ObjectNode node = Json.object();
        node.putObject("metadata").put("name", name).put("uid", name).put("resourceVersion", "1");
        ArrayNode list = node.putObject("spec").putArray("taints");
        for (String taint : taints) {
            List<String> parts = Splitter.onPattern("[=:]").splitToList(taint);
            ObjectNode entry = list.addObject().put("key", parts.get(0)).put("effect", parts.get(parts.size() - 1));
            if (parts.size() == 3) {
                entry.put("value", parts.get(1));
            }
        }
        return NodeInfo.of(node);
    }

    public static List<String> spelled(JsonNode taints) {
        return taints.valueStream()
                .map(taint -> taint.path("key").asText()
                        + (taint.has("value") ? "=" + taint.path("value").asText() : "") + ":"
                        + taint.path("effect").asText())
                .toList();
    }
}
