package dev.plimsoll.model.meta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.watch.Watch;

/** One object. The namespace is empty for a cluster-scoped kind. */
public record ObjectRef(ResourceType type, String namespace, String name) {
    public String path() {
        return type.path(namespace) + "/" + ResourceType.segment(name);
    }

    /** The key in a {@link Watch}: {@code namespace/name}, or the name alone. */
    public String key() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }

    /** A new object with this identity and nothing else. */
    public ObjectNode skeleton() {
        ObjectNode object = Json.object().put("apiVersion", type.apiVersion()).put("kind", type.kind());
        ObjectNode metadata = object.putObject("metadata").put("name", name);
        if (!namespace.isEmpty()) {
            metadata.put("namespace", namespace);
        }
        return object;
    }

    @Override
    public String toString() {
        return type.kind() + " " + key();
    }
}
