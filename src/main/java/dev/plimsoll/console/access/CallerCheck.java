package dev.plimsoll.console.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.kube.CallerReviews;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.concurrent.Semaphore;

/** Asks the API server whose a token is and what they may do. */
@ApplicationScoped
class CallerCheck {
    /** Also how long a right that was taken away lingers. */
    private static final Duration REMEMBERED = Duration.ofSeconds(10);

    private static final int AT_ONCE = 16;

    private record Question(HashCode token, Right right) {}

    private final CallerReviews reviews;
    private final Semaphore turns = new Semaphore(AT_ONCE);
    private final Cache<Question, Boolean> granted = CacheBuilder.newBuilder()
            .maximumSize(1000)
            .expireAfterWrite(REMEMBERED)
            .build();

    CallerCheck(Api api) {
        reviews = new CallerReviews(api);
    }

    /** Throws a {@link RefusedCall} unless the token's user has the right. Blocks. */
    void require(String token, Right right) {
        Question question = new Question(Hashing.sha256().hashString(token, UTF_8), right);
        if (granted.getIfPresent(question) != null) {
            return;
        }
        // Strangers must not be able to tie up the worker threads, or flood the API server through Plimsoll.
        if (!turns.tryAcquire()) {
            throw new RefusedCall(429, "too many tokens are being checked at once");
        }
        try {
            authorize(
                    reviews.user(token)
                            .orElseThrow(() -> new RefusedCall(401, "the cluster does not accept this token")),
                    right);
            granted.put(question, true);
        } catch (ApiException e) {
            throw new RefusedCall(
                    503,
                    e.forbidden()
                            ? "tokens cannot be checked: Plimsoll may not create tokenreviews and subjectaccessreviews"
                            : "tokens cannot be checked: the API server does not answer");
        } finally {
            turns.release();
        }
    }

    private void authorize(JsonNode user, Right right) {
        ObjectNode question = Json.object();
        question.putObject("resourceAttributes")
                .put("group", Right.GROUP)
                .put("resource", right.resource)
                .put("verb", right.verb);
        if (!reviews.allows(user, question)) {
            throw new RefusedCall(
                    403,
                    user.path("username").asText() + " may not " + right
                            + "; the ClusterRole plimsoll-viewer gives that right");
        }
    }
}
