package dev.plimsoll.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Writer;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Instance;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Deletes, once, what a feature that is now turned off registered earlier, as that may go on refusing requests. */
@ApplicationScoped
class LeftoverCleanup implements Controller {
    private final Instance<Webhook> webhooks;
    private final EnabledWebhooks enabled;
    private final Api api;
    private final Writer writer;
    private final Settings settings;
    private boolean done;

    LeftoverCleanup(Instance<Webhook> webhooks, EnabledWebhooks enabled, Api api, Writer writer, Settings settings) {
        this.webhooks = webhooks;
        this.enabled = enabled;
        this.api = api;
        this.writer = writer;
        this.settings = settings;
    }

    @Override
    public String name() {
        return "webhook-cleanup";
    }

    @Override
    public boolean enabled(Settings given) {
        return given.writes() && webhooks.stream().anyMatch(webhook -> !webhook.enabled(given));
    }

    @Override
    public void start(Runnable wake) {}

    @Override
    public void reconcile() {
        done = done || writer.ensure(name(), plan()).stream().allMatch(Outcome::done);
    }

    private Plan plan() {
        if (WebhookConfiguration.refs().stream()
                .flatMap(ref -> find(ref).stream())
                .anyMatch(stored -> WebhookConfiguration.ofAnotherInstallation(stored, settings.namespace()))) {
            return Plan.EMPTY;
        }
        List<ObjectRef> leftovers = new ArrayList<>();
        webhooks.stream()
                .filter(webhook -> !webhook.enabled(settings))
                .forEach(webhook -> leftovers.addAll(webhook.madeAtRunTime()));
        if (enabled.all().isEmpty()) {
            leftovers.addAll(WebhookConfiguration.refs());
        }
        return Plan.deleting(leftovers, this::find, "its feature is off");
    }

    /** Where the feature's role is gone, the garbage collector removes what that role {@linkplain InstalledOwner owned}. */
    private Optional<ObjectNode> find(ObjectRef ref) {
        try {
            return api.find(ref);
        } catch (ApiException e) {
            if (e.forbidden()) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
