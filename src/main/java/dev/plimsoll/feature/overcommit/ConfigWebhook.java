package dev.plimsoll.feature.overcommit;

import dev.plimsoll.admission.Registration;
import dev.plimsoll.admission.Reply;
import dev.plimsoll.admission.Review;
import dev.plimsoll.admission.Webhook;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.runtime.config.Settings;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Refuses an invalid NodeOvercommitConfig, on Katalyst's own CRD too. */
@ApplicationScoped
class ConfigWebhook implements Webhook {
    private static final Registration REGISTRATION = Registration.validating("overcommit-config")
            .on(NodeOvercommitConfig.TYPE, "", "CREATE", "UPDATE")
            // One that is stored invalid can still lose a finalizer or gain a label.
            .when("spec-differs", "oldObject == null || object.?spec != oldObject.?spec");

    private final Caches caches;

    ConfigWebhook(Caches caches) {
        this.caches = caches;
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(OvercommitFeature.NAME);
    }

    @Override
    public Need need() {
        if (!caches.current()) {
            return Need.UNKNOWN;
        }
        return caches.configsServed() ? Need.YES : Need.NO;
    }

    @Override
    public Registration registration() {
        return REGISTRATION;
    }

    @Override
    public CompletionStage<Reply> review(Review review) {
        Config config = caches.parse(review.object());
        return CompletableFuture.completedFuture(
                config.valid()
                        ? Reply.allow()
                        : Reply.forbid(NodeOvercommitConfig.TYPE.named(config.name()) + ": "
                                + String.join("; ", config.problems())));
    }
}
