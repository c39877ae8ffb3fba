package dev.plimsoll.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.plimsoll.model.text.Json;
import io.fabric8.zjsonpatch.JsonDiff;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/**
 * A webhook's answer.
 *
 * @param code 200 when allowed, else the HTTP status that the API server's caller gets
 * @param jsonPatch RFC 6902 operations, or empty
 */
public record Reply(int code, String message, String jsonPatch, List<String> warnings) {
    private static final int ALLOWED = 200;
    private static final int FORBIDDEN = 403;
    private static final int TOO_MANY_REQUESTS = 429;
    private static final int FAILED = 500;

    public static Reply allow() {
        return new Reply(ALLOWED, "", "", List.of());
    }

    /** Allows the request with {@code before}, its object, changed into {@code after}. Mutating webhooks only. */
    public static Reply patch(JsonNode before, JsonNode after) {
        return allow().withPatch(before, after);
    }

    public Reply withPatch(JsonNode before, JsonNode after) {
        JsonNode operations = JsonDiff.asJson(before, after);
        return new Reply(code, message, operations.isEmpty() ? "" : operations.toString(), warnings);
    }

    public static Reply forbid(String message) {
        return new Reply(FORBIDDEN, message, "", List.of());
    }

    /** A denial that waiting will lift. {@code kubectl drain} repeats an eviction only after this one. */
    public static Reply retryLater(String message) {
        return new Reply(TOO_MANY_REQUESTS, message, "", List.of());
    }

    /** Denies a request that could not be checked and must not pass unchecked. */
    public static Reply fail(String message) {
        return new Reply(FAILED, message, "", List.of());
    }

    /** kubectl prints warnings, whether or not the request is allowed. */
    public Reply withWarning(String warning) {
        // The API server drops a warning that holds a control character.
        String line = CharMatcher.javaIsoControl().replaceFrom(warning, ' ');
        return new Reply(
                code,
                message,
                jsonPatch,
                Stream.concat(warnings.stream(), Stream.of(line)).toList());
    }

    public boolean allowed() {
        return code == ALLOWED;
    }

    /** For metrics. */
    String result() {
        return switch (code) {
            case ALLOWED -> jsonPatch.isEmpty() ? "allowed" : "patched";
            case FAILED -> "failed";
            default -> "denied";
        };
    }

    ObjectNode toReview(String uid) {
        ObjectNode review = Json.object().put("apiVersion", Review.API_VERSION).put("kind", Review.KIND);
        ObjectNode response = review.putObject("response").put("uid", uid).put("allowed", allowed());
        if (!allowed()) {
            response.putObject("status")
                    .put("status", "Failure")
                    .put("code", code)
                    .put("reason", reason())
                    .put("message", message);
        }
        if (!jsonPatch.isEmpty()) {
            response.put("patchType", "JSONPatch")
                    .put("patch", Base64.getEncoder().encodeToString(jsonPatch.getBytes(UTF_8)));
        }
        warnings.forEach(warning -> response.withArrayProperty("warnings").add(warning));
        return review;
    }

    private String reason() {
        return switch (code) {
            case FORBIDDEN -> "Forbidden";
            case TOO_MANY_REQUESTS -> "TooManyRequests";
            default -> "InternalError";
        };
    }
}
