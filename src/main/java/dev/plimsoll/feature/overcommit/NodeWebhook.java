package dev.plimsoll.feature.overcommit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.admission.Registration;
import dev.plimsoll.admission.Reply;
import dev.plimsoll.admission.Review;
import dev.plimsoll.admission.Webhook;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.write.StepRunner;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a node inflated when the kubelet, or anyone else, writes its status. */
@ApplicationScoped
class NodeWebhook implements Webhook {
    static final String NAME = "node-size";

    /** By field manager, not by user: outside a cluster Plimsoll may share its credentials with other writers. */
    static final String NOT_OWN_WRITE = "!has(request.options) || !has(request.options.fieldManager)"
            + " || request.options.fieldManager != '" + StepRunner.FIELD_MANAGER + "'";

    private static final Registration REGISTRATION = Registration.mutating(NAME)
            .on(ResourceType.NODE, "status", "UPDATE")
            .objectsLabelled(SizeRecord.MANAGED)
            // Giving up leaves the write to the admission policies, and a kubelet waits ten seconds for its write.
            .timeout(Duration.ofSeconds(7))
            .when("not-plimsoll", NOT_OWN_WRITE)
            .when(
                    "size-or-record-differs",
                    Stream.of("status.?capacity", "status.?allocatable", "metadata.?annotations", "metadata.?labels")
                            .map(path -> "object.?" + path + " != oldObject.?" + path)
                            .collect(Collectors.joining(" || ")));

    private final Caches caches;
    private final ShrinkCheck shrinks;
    private final Clock clock;

    NodeWebhook(Caches caches, ShrinkCheck shrinks, Clock clock) {
        this.shrinks = shrinks;
        this.caches = caches;
        this.clock = clock;
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(OvercommitFeature.NAME);
    }

    @Override
    public Need need() {
        return caches.webhooksNeeded();
    }

    @Override
    public Registration registration() {
        return REGISTRATION;
    }

    @Override
    public CompletionStage<Reply> review(Review review) {
        boolean own = review.options().path("fieldManager").asText().equals(StepRunner.FIELD_MANAGER);
        if (own
                || !review.subresource().equals("status")
                || !review.oldObject().isObject()
                || !review.object().isObject()) {
            return CompletableFuture.completedFuture(Reply.allow());
        }
        JsonNode rewritten = rewrite(review, Size.ZERO);
        if (allocatable(review.oldObject()).fitsIn(allocatable(rewritten))) {
            return CompletableFuture.completedFuture(Reply.patch(review.object(), rewritten));
        }
        return shrinks.requestedOn(review.name())
                .thenApply(requested -> Reply.patch(review.object(), rewrite(review, requested)));
    }

    private JsonNode rewrite(Review review, Size leastNeed) {
        Instant now = clock.instant();
        return StatusWrite.rewrite(
                review.oldObject(),
                review.object(),
                () -> caches.needed(review.name(), now).max(leastNeed),
                now);
    }

    private static Size allocatable(JsonNode node) {
        JsonNode sizes = node.path("status").path("allocatable");
        return Size.of(sizes.path("cpu").textValue(), sizes.path("memory").textValue());
    }
}
