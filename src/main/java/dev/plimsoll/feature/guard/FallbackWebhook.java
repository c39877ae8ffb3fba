package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.admission.Registration;
import dev.plimsoll.admission.Reply;
import dev.plimsoll.admission.Review;
import dev.plimsoll.admission.Webhook;
import dev.plimsoll.decide.guard.DeletionTarget;
import dev.plimsoll.decide.guard.OutageRules;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Settings;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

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
    private static final Reply HELD = Reply.retryLater("the pod may be busy. Try again. " + DeletionTarget.HOW_TO_SKIP);

    /** Other text, such as {@code ..}, must not become part of a request's path. */
    private static final Predicate<String> POSSIBLE_NAME =
            Pattern.compile("[a-z0-9][-a-z0-9.]{0,252}").asMatchPredicate();

    private final Guards guards;
    private final DeletionCheck check;

    FallbackWebhook(Guards guards, DeletionCheck check) {
        this.guards = guards;
        this.check = check;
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
                || !Stream.of(review.namespace(), name).allMatch(POSSIBLE_NAME)
                || uid.isEmpty()
                || !guards.watch().loaded()) {
            return CompletableFuture.completedFuture(HELD);
        }
        // A guard that would let a silent pod go is not asked again: two probes that time out could outlast the
        // request.
        return check.run(
                        ResourceType.POD.named(review.namespace(), name),
                        uid,
                        (guard, waited) -> guard.holdsUnknown() && waited.compareTo(guard.maxWait()) < 0)
                .handle((checked, failure) -> failure == null
                                && checked.map(found -> found.verdict().allows())
                                        .orElse(true)
                        ? Reply.allow()
                        : HELD);
    }
}
