package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A DeletionGuard as the cluster has it.
 *
 * @param object only its identity and its status
 * @param guard null if the spec is invalid, and {@code invalid} then says why
 * @param capped whether the spec asks for a longer {@code maxWait} than the guard has
 */
record StoredGuard(ObjectNode object, @Nullable Guard guard, String invalid, boolean capped) {
    static final int LONGEST_SPEC = 8192;
    private static final int LONGEST_MESSAGE = 512;

    static StoredGuard of(ObjectNode whole, Duration longestWait) {
        ObjectNode object = Json.object();
        object.set(
                "metadata",
                whole.withObjectProperty("metadata")
                        .deepCopy()
                        .retain("namespace", "name", "uid", "resourceVersion", "generation", "creationTimestamp"));
        if (whole.has("status")) {
            object.set("status", whole.get("status"));
        }
        try {
            BadInputException.require(
                    whole.path("spec").toString().length() <= LONGEST_SPEC,
                    "spec: is longer than " + LONGEST_SPEC + " characters of JSON");
            Guard asked = Guard.of(whole);
            Guard guard = asked.waitingAtMost(longestWait);
            return new StoredGuard(object, guard, "", !guard.equals(asked));
        } catch (BadInputException e) {
            return new StoredGuard(
                    object, null, Ascii.truncate(String.valueOf(e.getMessage()), LONGEST_MESSAGE, "..."), false);
        }
    }

    String namespace() {
        return object.at("/metadata/namespace").asText();
    }

    String key() {
        return DeletionGuard.TYPE.of(object).key();
    }

    /** In RFC 3339, which sorts by time. */
    String created() {
        return object.at("/metadata/creationTimestamp").asText();
    }

    long generation() {
        return object.at("/metadata/generation").asLong();
    }

    /** Names this object with this spec. */
    String version() {
        return object.at("/metadata/uid").asText() + "/" + generation();
    }
}
