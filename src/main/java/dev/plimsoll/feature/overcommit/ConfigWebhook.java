package dev.plimsoll.feature.overcommit;

import dev.plimsoll.admission.Registration;
import dev.plimsoll.admission.Reply;
import dev.plimsoll.admission.Review;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.runtime.watch.Watch;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Refuses an invalid NodeOvercommitConfig, on Katalyst's own CRD too. */
@ApplicationScoped
class ConfigWebhook implements OvercommitWebhook {
    private static final Registration REGISTRATION = Registration.validating("overcommit-config")
            .on(NodeOvercommitConfig.TYPE, "", "CREATE", "UPDATE")
            // One that is stored invalid can still lose a finalizer or gain a label.
            .when("spec-differs", "oldObject == null || object.?spec != oldObject.?spec");

    private final OvercommitWatches watches;
    private final OvercommitOptions options;

    ConfigWebhook(OvercommitWatches watches, OvercommitOptions options) {
        this.watches = watches;
        this.options = options;
    }

    @Override
    public Need need() {
        if (!watches.current()) {
            return Need.UNKNOWN;
        }
        return watches.configs().state() == Watch.State.SYNCED ? Need.YES : Need.NO;
    }

    @Override
    public Registration registration() {
        return REGISTRATION;
    }

    @Override
    public CompletionStage<Reply> review(Review review) {
        Parsed<?> config = PoolConfig.of(review.object(), options.maxRatio()).parsed();
        return CompletableFuture.completedFuture(
                config.spec().isPresent() ? Reply.allow() : Reply.forbid(config.ref() + ": " + config.problem()));
    }
}
