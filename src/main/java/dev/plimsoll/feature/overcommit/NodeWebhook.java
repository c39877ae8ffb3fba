package dev.plimsoll.feature.overcommit;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.admission.Registration;
import dev.plimsoll.admission.Reply;
import dev.plimsoll.admission.Review;
import dev.plimsoll.decide.overcommit.NodeDecider;
import dev.plimsoll.decide.overcommit.size.NodeStatusRewrite;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.feature.overcommit.outage.SizePolicy;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.write.StepRunner;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a node inflated when the kubelet, or anyone else, writes its status. */
@ApplicationScoped
class NodeWebhook implements OvercommitWebhook {
    static final String NAME = "node-size";

    private static final Registration REGISTRATION = Registration.mutating(NAME)
            .on(ResourceType.NODE, "status", "UPDATE")
            .objectsLabelled(SizeRecord.MANAGED)
            // Giving up leaves the write to the admission policies, and a kubelet waits ten seconds for its write.
            .timeout(Duration.ofSeconds(7))
            .when("not-plimsoll", SizePolicy.NOT_OWN_WRITE)
            .when(
                    "size-or-record-differs",
                    Stream.of("status.?capacity", "status.?allocatable", "metadata.?annotations", "metadata.?labels")
                            .map(path -> "object.?" + path + " != oldObject.?" + path)
                            .collect(Collectors.joining(" || ")));

    private final Overcommit overcommit;
    private final OvercommitWatches watches;
    private final ClusterState cluster;
    private final ShrinkCheck shrinks;

    NodeWebhook(Overcommit overcommit, OvercommitWatches watches, ClusterState cluster, ShrinkCheck shrinks) {
        this.overcommit = overcommit;
        this.watches = watches;
        this.cluster = cluster;
        this.shrinks = shrinks;
    }

    @Override
    public Need need() {
        return watches.webhooksNeeded();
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
        ClusterSnapshot snapshot = cluster.snapshot();
        Supplier<Size> needed = () -> overcommit
                .deciders(Stream.of(review.name()), snapshot)
                .map(node -> node.needed().max(leastNeed))
                .findAny()
                .orElse(NodeDecider.UNKNOWN_NEED);
        return NodeStatusRewrite.rewrite(review.oldObject(), review.object(), needed, snapshot.now());
    }

    private static Size allocatable(JsonNode node) {
        JsonNode sizes = node.path("status").path("allocatable");
        return Size.of(sizes.path("cpu").textValue(), sizes.path("memory").textValue());
    }
}
