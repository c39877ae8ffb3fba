package dev.plimsoll.feature.evaluation.result;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Printable;

/** How a report refers to an object. */
public record ObjectId(String apiVersion, String kind, String namespace, String name) {
    /** Of an object that a script returned, which may be edited or invented. */
    public static ObjectId of(JsonNode object, String field) {
        JsonNode kind = object.path("kind");
        if (!kind.isTextual() || kind.asText().isEmpty()) {
            throw new PolicyException(field, "must be an object with a kind");
        }
        return new ObjectId(
                Printable.of(object.path("apiVersion").asText("")),
                Printable.of(kind.asText()),
                Printable.of(object.at("/metadata/namespace").asText("")),
                Printable.of(object.at("/metadata/name").asText("")));
    }

    public ObjectNode reference() {
        ObjectNode reference = Json.object()
                .put("apiVersion", apiVersion)
                .put("kind", kind)
                .put("namespace", namespace)
                .put("name", name);
        return reference.removeIf(value -> value.asText().isEmpty());
    }

    @Override
    public String toString() {
        if (name.isEmpty()) {
            return "no " + kind + (namespace.isEmpty() ? "" : " in " + namespace);
        }
        return kind + " " + (namespace.isEmpty() ? name : namespace + "/" + name);
    }
}
