package dev.plimsoll.runtime.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.Json;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/** Asks the API server whose a token is and what that user may do. Each call blocks, and stores nothing. */
public final class CallerReviews {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final Api api;

    public CallerReviews(Api api) {
        this.api = api;
    }

    /** The token's UserInfo; empty if the cluster does not accept the token. */
    public Optional<JsonNode> user(String token) {
        JsonNode status =
                review("authentication.k8s.io/v1", "TokenReview", Json.object().put("token", token));
        return status.path("authenticated").asBoolean() ? Optional.of(status.path("user")) : Optional.empty();
    }

    /** The question holds {@code resourceAttributes} or {@code nonResourceAttributes}. */
    public boolean allows(JsonNode user, ObjectNode question) {
        ObjectNode spec = question.deepCopy();
        user.forEachEntry((field, value) -> spec.set(field.equals("username") ? "user" : field, value));
        return review("authorization.k8s.io/v1", "SubjectAccessReview", spec)
                .path("allowed")
                .asBoolean();
    }

    private JsonNode review(String apiVersion, String kind, ObjectNode spec) {
        ObjectNode review =
                Json.object().put("apiVersion", apiVersion).put("kind", kind).set("spec", spec);
        String path = "/apis/" + apiVersion + "/" + kind.toLowerCase(Locale.ROOT) + "s";
        return api.send("POST", path, Api.JSON, review, TIMEOUT).path("status");
    }
}
