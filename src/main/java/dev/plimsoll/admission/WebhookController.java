package dev.plimsoll.admission;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.tls.ServingCertificate;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Writer;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/** Registers the webhooks that are needed, as the leader, and probes whether they are reachable, on every replica. */
@ApplicationScoped
class WebhookController implements Controller {
    private static final Logger LOG = Logger.getLogger(WebhookController.class);
    private static final long PROBE_RETRY_MILLIS = 200;

    private final EnabledWebhooks webhooks;
    private final Admission admission;
    private final ServingCertificate certificate;
    private final Endpoint endpoint;
    private final Writer writer;
    private final Settings settings;
    private final Clock clock;
    private final MultiGauge reachable;
    private final List<Tracked> configurations = new ArrayList<>();
    private final Map<WebhookConfiguration, String> refusals = new EnumMap<>(WebhookConfiguration.class);
    private final Map<WebhookConfiguration, String> newSecrets = new EnumMap<>(WebhookConfiguration.class);
    private final InstalledOwner owner;

    private record Tracked(WebhookConfiguration configuration, Watch<ObjectNode> watch, PathProbe probe) {
        Optional<ObjectNode> stored() {
            return watch.get(configuration.ref().key());
        }
    }

    WebhookController(
            EnabledWebhooks webhooks,
            Admission admission,
            ServingCertificate certificate,
            PathSecrets secrets,
            AdmissionOptions options,
            Watches watches,
            Writer writer,
            Settings settings,
            MeterRegistry meters,
            Clock clock) {
        this.webhooks = webhooks;
        this.admission = admission;
        this.certificate = certificate;
        this.endpoint = options.endpoint(settings.namespace());
        this.writer = writer;
        this.settings = settings;
        this.clock = clock;
        owner = new InstalledOwner(watches, "plimsoll-admission");
        for (WebhookConfiguration configuration : WebhookConfiguration.values()) {
            ObjectRef ref = configuration.ref();
            Watch<ObjectNode> watch = watches.prepare(ref.type(), Watches.Scope.only(ref), object -> object);
            watch.listen((before, after) -> secrets.follow(configuration, after));
            configurations.add(new Tracked(configuration, watch, new PathProbe(settings.period())));
        }
        reachable = MultiGauge.builder("plimsoll.webhook.reachable")
                .description("1 while the API server is proven to reach a webhook that is needed")
                .register(meters);
    }

    @Override
    public String name() {
        return "webhooks";
    }

    @Override
    public boolean enabled(Settings given) {
        return given.writes() && !webhooks.all().isEmpty();
    }

    @Override
    public void start(Runnable wake) {
        admission.wakeWith(wake);
        owner.start(wake);
        configurations.forEach(tracked -> tracked.watch().onChange(wake).start());
    }

    /**
     * For the paths' secrets, and never for a probe: the Service leads to ready replicas only, so the first could not
     * become ready.
     */
    @Override
    public Optional<String> waitingFor() {
        return configurations.stream().anyMatch(tracked -> tracked.watch().state() == Watch.State.LOADING)
                ? Optional.of("the webhook configurations")
                : Optional.empty();
    }

    @Override
    public void observe() {
        certificate.follow(
                configurations.stream()
                        .flatMap(tracked -> tracked.stored().stream())
                        .map(WebhookConfiguration::authorities)
                        .toList(),
                clock.instant());
        configurations.forEach(this::probe);
        reachable.register(
                webhooks.all().keySet().stream()
                        .filter(name -> admission.reachability(name).state() != Reachability.State.OFF)
                        .<MultiGauge.Row<?>>map(name -> MultiGauge.Row.of(
                                Tags.of("webhook", name),
                                admission.reachability(name).reachable() ? 1 : 0))
                        .toList(),
                true);
    }

    private void probe(Tracked tracked) {
        WebhookConfiguration.Wanted wanted = wanted(tracked.configuration());
        Optional<ObjectNode> stored = tracked.stored();
        // One that is stored is spent, so that deleting the configuration replaces it.
        stored.flatMap(PathSecrets::in).ifPresent(used -> newSecrets.remove(tracked.configuration(), used));
        String revision = stored.map(WebhookConfiguration::revision).orElse("");
        boolean registered = plannable(tracked, wanted)
                && stored.map(object -> tracked.configuration().serves(object, wanted))
                        .orElseGet(() -> wanted.registrations().isEmpty());
        PathProbe probe = tracked.probe();
        if (revision.isEmpty()) {
            probe.reset();
        } else if (probe.due(revision, clock.instant())) {
            probe.record(
                    revision,
                    writer.rehearse(PathProbe.step(settings.namespace(), revision)),
                    endpoint,
                    clock.instant());
            if (probe.justMissed()) {
                CompletableFuture.delayedExecutor(PROBE_RETRY_MILLIS, TimeUnit.MILLISECONDS)
                        .execute(admission::wake);
            }
        }
        if (registered) {
            refusals.remove(tracked.configuration());
        }
        for (Registration registration : wanted.registrations()) {
            report(
                    registration.name(),
                    registered && probe.proves(revision)
                            ? Reachability.reached(registration)
                            : unconfirmed(tracked, registration.name()));
        }
    }

    /** A webhook that was reachable stays so while a change to its registration is on its way. */
    private Reachability unconfirmed(Tracked tracked, String name) {
        if (certificate.presented().isEmpty() && !certificate.problem().isEmpty()) {
            return Reachability.broken("NoCertificate", "the webhook has no certificate: " + certificate.problem());
        }
        String refusal = tracked.watch().state() == Watch.State.FORBIDDEN
                ? tracked.watch().problem()
                : refusals.getOrDefault(tracked.configuration(), "");
        if (!refusal.isEmpty()) {
            return Reachability.broken("WebhookNotRegistered", "the webhook cannot be registered: " + refusal);
        }
        if (!tracked.probe().problem().isEmpty()) {
            return Reachability.broken("WebhookUnreachable", tracked.probe().problem());
        }
        boolean stored = tracked.stored()
                .flatMap(object -> WebhookConfiguration.entry(object, name))
                .isPresent();
        return stored && admission.reachability(name).reachable()
                ? admission.reachability(name)
                : Reachability.pending();
    }

    private void report(String name, Reachability now) {
        Reachability.State before = admission.reachability(name).state();
        if (admission.report(name, now) && now.state() != before) {
            LOG.logf(
                    switch (now.state()) {
                        case BROKEN -> Logger.Level.WARN;
                        case REACHABLE -> Logger.Level.INFO;
                        case PENDING, OFF -> Logger.Level.DEBUG;
                    },
                    "%s: %s",
                    name,
                    now.message());
        }
    }

    private WebhookConfiguration.Wanted wanted(WebhookConfiguration configuration) {
        List<Registration> needed = new ArrayList<>();
        List<Registration> undecided = new ArrayList<>();
        webhooks.all().forEach((name, webhook) -> {
            Webhook.Need need = webhook.need();
            Registration registration = webhook.registration();
            if (configuration.holds(registration)) {
                // The two answers can be from either side of a change.
                switch (need == Webhook.Need.YES && registration.coversNothing() ? Webhook.Need.NO : need) {
                    case YES -> needed.add(registration);
                    case UNKNOWN -> undecided.add(registration);
                    case NO -> report(name, Reachability.off("nothing needs the webhook"));
                }
            }
        });
        return new WebhookConfiguration.Wanted(
                needed,
                undecided,
                endpoint,
                certificate.authoritiesToPublish(clock.instant()),
                newSecrets.computeIfAbsent(configuration, absent -> PathSecrets.generate()),
                owner.references());
    }

    private boolean plannable(Tracked tracked, WebhookConfiguration.Wanted wanted) {
        return tracked.watch().current()
                && owner.known()
                && !wanted.authorities().isEmpty();
    }

    @Override
    public void reconcile() {
        for (Tracked tracked : configurations) {
            WebhookConfiguration configuration = tracked.configuration();
            WebhookConfiguration.Wanted wanted = wanted(configuration);
            if (plannable(tracked, wanted)) {
                for (Outcome outcome : writer.ensure(name(), configuration.plan(tracked.stored(), wanted))) {
                    ApiException error = outcome.error();
                    if (outcome.result() == Outcome.Result.FAILED && error != null && error.code() != 0) {
                        refusals.put(configuration, PathSecrets.redact(outcome.problem()));
                    }
                }
            }
        }
    }
}
