package dev.plimsoll.runtime.write;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.ApiException;
import org.jspecify.annotations.Nullable;

/**
 * What came of a step.
 *
 * @param object the server's reply when DONE, else empty
 * @param error the server's refusal, for CONFLICT, GONE and FAILED
 */
public record Outcome(
        Step step,
        Result result,
        ObjectNode object,
        @Nullable ApiException error) {
    public enum Result {
        /** It was written; a deletion also counts when the object was absent. */
        DONE,
        /** Not sent: a dry run, no lease, or an earlier step did not succeed. */
        SKIPPED,
        /** The object changed since it was read. Plan again from its new state. */
        CONFLICT,
        /** The object to change no longer exists. */
        GONE,
        FAILED
    }

    static Outcome skipped(Step step) {
        return new Outcome(step, Result.SKIPPED, Json.object(), null);
    }

    public boolean done() {
        return result == Result.DONE;
    }

    /** The server's message, or empty. */
    public String problem() {
        return error == null ? "" : String.valueOf(error.getMessage());
    }
}
