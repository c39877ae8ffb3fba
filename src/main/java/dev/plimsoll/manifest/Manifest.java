package dev.plimsoll.manifest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.BadInputException;

/**
 * One object as the user wrote it. It has an apiVersion and a kind; nothing else has been checked.
 *
 * @param origin where it starts, as {@code file:line}
 */
public record Manifest(ObjectNode object, String origin) {
    public String apiVersion() {
        return object.path("apiVersion").asText();
    }

    /** Empty for the core group. */
    public String group() {
        return apiVersion().substring(0, Math.max(apiVersion().indexOf('/'), 0));
    }

    public String kind() {
        return object.path("kind").asText();
    }

    /** Empty if there is none. */
    public String name() {
        return object.at("/metadata/name").asText("");
    }

    /** Empty if there is none. */
    public String namespace() {
        return object.at("/metadata/namespace").asText("");
    }

    /** An error that names this object and where it was written. */
    public BadInputException invalid(String problem) {
        return new BadInputException(this + ": " + problem);
    }

    /** Leaves the body out, as that may hold a secret. */
    @Override
    public String toString() {
        return (origin + ": " + kind() + " " + name()).strip();
    }
}
