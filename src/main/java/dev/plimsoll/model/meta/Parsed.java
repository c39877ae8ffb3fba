package dev.plimsoll.model.meta;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A custom resource with its spec parsed once. An invalid spec hurts only its own object, and says why.
 *
 * @param object its identity, finalizers and status, and nothing else; shared, so never changed
 * @param spec empty if it is invalid
 * @param problem why it is invalid, naming the field; else empty
 */
public record Parsed<S>(ResourceType type, ObjectNode object, Optional<S> spec, String problem) {
    private static final int LONGEST_PROBLEM = 2048;

    /** The parser gets the whole object, and refuses it with a {@link BadInputException}. */
    public static <S> Parsed<S> of(ResourceType type, JsonNode whole, Function<JsonNode, S> parser) {
        ObjectNode object = Json.object();
        ObjectNode metadata = object.putObject("metadata");
        whole.path("metadata").forEachEntry(metadata::set);
        metadata.remove(List.of("labels", "annotations", "managedFields", "ownerReferences"));
        if (whole.has("status")) {
            object.set("status", whole.get("status"));
        }
        try {
            return new Parsed<>(type, object, Optional.of(parser.apply(whole)), "");
        } catch (BadInputException e) {
            String problem = Ascii.truncate(String.valueOf(e.getMessage()), LONGEST_PROBLEM, "...");
            return new Parsed<>(type, object, Optional.empty(), problem);
        }
    }

    public ObjectRef ref() {
        return type.of(object);
    }

    public String name() {
        return object.at("/metadata/name").asText();
    }

    public String uid() {
        return object.at("/metadata/uid").asText();
    }

    public long generation() {
        return object.at("/metadata/generation").asLong();
    }

    /** Names this object with this spec. A deletion also moves the generation. */
    public String revision() {
        return uid() + "/" + generation();
    }

    /** One that is not stored yet would be the newest. */
    public Instant createdAt() {
        JsonNode created = object.at("/metadata/creationTimestamp");
        return created.isTextual() ? Instant.parse(created.asText()) : Instant.MAX;
    }

    public boolean terminating() {
        return object.path("metadata").hasNonNull("deletionTimestamp");
    }

    /** {@code desired} is the whole status, as a record or a tree. */
    public StatusUpdate withStatus(Object desired) {
        return new StatusUpdate(type, object, desired);
    }

    /** Leaves the spec out, as that may hold a secret. */
    @Override
    public String toString() {
        return ref().toString();
    }
}
