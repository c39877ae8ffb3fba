package dev.plimsoll.runtime.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.NodeInfo;

/** What the object must still be for a write to go ahead. An empty part is not checked. */
public record Precondition(String uid, String resourceVersion) {
    /** Exactly the object that was read. */
    public static Precondition of(JsonNode object) {
        return new Precondition(
                object.at("/metadata/uid").asText(),
                object.at("/metadata/resourceVersion").asText());
    }

    public static Precondition of(NodeInfo node) {
        return new Precondition(node.uid(), node.resourceVersion());
    }

    /** The same object in any state, not a namesake that replaced it. */
    public static Precondition uid(String uid) {
        return new Precondition(uid, "");
    }

    void addTo(ObjectNode parent) {
        if (!uid.isEmpty()) {
            parent.put("uid", uid);
        }
        if (!resourceVersion.isEmpty()) {
            parent.put("resourceVersion", resourceVersion);
        }
    }
}
