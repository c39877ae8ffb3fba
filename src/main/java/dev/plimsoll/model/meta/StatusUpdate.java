package dev.plimsoll.model.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.Json;

/**
 * The status that an object should have.
 *
 * @param object as it was read, with its metadata and present status
 * @param desired the whole status, as a record or a tree
 */
public record StatusUpdate(ResourceType type, JsonNode object, Object desired) {
    /** As a merge patch of the status; empty if there is nothing to write. */
    public ObjectNode changes() {
        return Json.mergePatch(object.path("status"), Json.tree(desired));
    }
}
