package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.admission.Registration;
import dev.plimsoll.admission.Reply;
import dev.plimsoll.admission.Review;
import dev.plimsoll.admission.Webhook;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Settings;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Fails closed, and so holds the DELETE of a guarded pod while Plimsoll does not answer. It runs after the
 * {@link GuardWebhook}, and checks the pod again: that call may have timed out on a frozen replica while this one reaches
 * a live one.
 *
 * <p>Its route has no secret, so it writes nothing and gives no reasons. It asks a pod only for a caller who names the
 * pod's UID, which takes the right to read the pod; all others get answers that do not depend on any pod.
 */
@ApplicationScoped
class FallbackWebhook implements Webhook {
    static final String NAME = "guard-fallback";
    private static final Reply HELD = Reply.retryLater("the pod may be busy. Try again. " + Subject.HOW_TO_SKIP);

    private final Guards guards;
    private final DeletionCheck check;
    private final Clock clock;

    FallbackWebhook(Guards guards, DeletionCheck check, Clock clock) {
        this.guards = guards;
        this.check = check;
        this.clock = clock;
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(GuardFeature.NAME);
    }

    @Override
    public Need need() {
        if (!guards.watch().current()) {
            return Need.UNKNOWN;
        }
        return guards.index().outageRules().namespaces().isEmpty() ? Need.NO : Need.YES;
    }

    @Override
    public Registration registration() {
        return registration(guards.index().outageRules());
    }

    Registration registration(OutageRules rules) {
        return Registration.validating(NAME)
                .on(ResourceType.POD, "", "DELETE")
                .inNamespaces(rules.namespaces())
                .when("not-a-kubelet", OutageRules.NOT_A_KUBELET)
                .when("not-a-namespace-deletion", OutageRules.NOT_A_NAMESPACE_DELETION)
                .when("not-a-lost-node-cleanup", OutageRules.NOT_A_LOST_NODE_CLEANUP)
                .when("guarded-pod", rules.holds("oldObject"))
                .timeout(check.timeout())
                .failingClosedAt(GuardWebhook.NAME);
    }

    @Override
    public CompletionStage<Reply> review(Review review) {
        JsonNode claimed = review.oldObject().path("metadata");
        String name = claimed.path("name").asText("");
        String uid = claimed.path("uid").asText("");
        if (!review.operation().equals("DELETE")
                || !Subject.possibleName(review.namespace(), name)
                || uid.isEmpty()
                || !guards.watch().loaded()) {
            return CompletableFuture.completedFuture(HELD);
        }
        return check.find(ResourceType.POD.named(review.namespace(), name), uid)
                .thenCompose(
                        found -> found.map(this::verdict).orElse(CompletableFuture.completedFuture(Optional.empty())))
                .handle((verdict, failure) ->
                        failure == null && verdict.map(Verdict::allows).orElse(true) ? Reply.allow() : HELD);
    }

    /** A guard that would let a silent pod go is not asked again: two probes that time out could outlast the request. */
    private CompletableFuture<Optional<Verdict>> verdict(Subject subject) {
        Instant now = clock.instant();
        Instant firstAttempt = check.firstAttempt(subject.pod(), now);
        List<Guard> holding = check.guardsOf(subject).stream()
                .filter(guard -> guard.holdsUnknown() && now.isBefore(firstAttempt.plus(guard.maxWait())))
                .toList();
        return check.verdict(subject, holding, now);
    }
}
