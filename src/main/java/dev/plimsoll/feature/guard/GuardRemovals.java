package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.Admission;
import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.loop.Controller;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * Tells the {@link GuardStore}, on every replica, why a guard has gone. It has a loop of its own, so that a deleted guard
 * lets go at once.
 */
@ApplicationScoped
class GuardRemovals implements Controller {
    private static final Logger LOG = Logger.getLogger(GuardRemovals.class);

    private final Guards guards;
    private final Admission admission;
    private final Api api;
    private final Clock clock;

    GuardRemovals(Guards guards, Admission admission, Api api, Clock clock) {
        this.guards = guards;
        this.admission = admission;
        this.api = api;
        this.clock = clock;
    }

    @Override
    public String name() {
        return "guard-removals";
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(GuardFeature.NAME) && !settings.stateless();
    }

    @Override
    public void start(Runnable wake) {
        guards.watch().listen((before, after) -> {
            if (after == null) {
                wake.run();
            }
        });
    }

    @Override
    public Optional<String> waitingFor() {
        return Optional.empty();
    }

    @Override
    public void observe() {
        if (guards.store().expire(clock.instant())) {
            admission.wake();
        }
        List<StoredGuard> gone = guards.store().unexplained();
        if (gone.isEmpty()) {
            return;
        }
        Optional<ObjectNode> definition = definition();
        List<String> kept = new ArrayList<>();
        for (StoredGuard guard : gone) {
            if (guards.store().explain(guard, definition)) {
                kept.add(guard.key());
            }
        }
        if (!kept.isEmpty()) {
            LOG.warnf(
                    "the definition of DeletionGuards was deleted; these stay in force for %s: %s",
                    Durations.format(GuardStore.KEPT_WITHOUT_DEFINITION), Names.few(kept));
        }
        admission.wake();
    }

    /** A role that may not read it must still be able to let go of a deleted guard. */
    private Optional<ObjectNode> definition() {
        try {
            return api.find(ResourceType.CRD.named(DeletionGuard.TYPE.qualifiedPlural()));
        } catch (ApiException e) {
            if (e.forbidden()) {
                return Optional.of(Json.object());
            }
            throw e;
        }
    }
}
