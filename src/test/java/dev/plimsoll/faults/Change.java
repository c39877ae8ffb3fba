package dev.plimsoll.faults;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;

/** One stored version of a node or a pod, or the last before it was deleted. */
record Change(JsonNode object, boolean deleted, Instant seenAt) {
    /** etcd's, and so one order for both kinds. */
    long revision() {
        return object.at("/metadata/resourceVersion").asLong();
    }

    boolean ofNode() {
        return object.path("kind").asText().equals("Node");
    }
}
