package dev.plimsoll.admission.tls;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.Admission;
import dev.plimsoll.admission.AdmissionOptions;
import dev.plimsoll.admission.EnabledWebhooks;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Writer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps the HTTPS port's certificates fresh, from files or from the Secret. Every replica does all of it. */
@ApplicationScoped
class CertificateController implements Controller {
    private static final Logger LOG = Logger.getLogger(CertificateController.class);

    private final AdmissionOptions options;
    private final ServingCertificate certificate;
    private final ClientCertificates clients;
    private final EnabledWebhooks webhooks;
    private final Admission admission;
    private final Watches watches;
    private final Writer writer;
    private final Settings settings;
    private final Clock clock;
    private final Map<String, String> logged = new HashMap<>();
    private volatile @Nullable Shared shared;

    private record Shared(CertificateSecret secret, Watch<ObjectNode> watch) {}

    CertificateController(
            AdmissionOptions options,
            ServingCertificate certificate,
            ClientCertificates clients,
            EnabledWebhooks webhooks,
            Admission admission,
            Watches watches,
            Writer writer,
            Settings settings,
            MeterRegistry meters,
            Clock clock) {
        this.options = options;
        this.certificate = certificate;
        this.clients = clients;
        this.webhooks = webhooks;
        this.admission = admission;
        this.watches = watches;
        this.writer = writer;
        this.settings = settings;
        this.clock = clock;
        Gauge.builder(
                        "plimsoll.certificate.expiry",
                        () -> certificate
                                .presented()
                                .map(identity -> identity.expires().getEpochSecond())
                                .orElse(0L))
                .baseUnit("seconds")
                .description("When the serving certificate expires, in Unix time; 0 while there is none")
                .register(meters);
    }

    @Override
    public String name() {
        return "certificates";
    }

    @Override
    public boolean enabled(Settings given) {
        return true;
    }

    @Override
    public void start(Runnable wake) {
        options.secretName(!webhooks.all().isEmpty()).ifPresent(name -> {
            ObjectRef ref = ResourceType.SECRET.named(settings.namespace(), name);
            shared = new Shared(
                    new CertificateSecret(ref, hosts(), options.lifetime()),
                    watches.watch(ref.type(), Watches.Scope.only(ref), secret -> secret)
                            .onChange(wake));
        });
    }

    /** A certificate that cannot be had does not hold readiness back: the plain port still has work to do. */
    @Override
    public Optional<String> waitingFor() {
        return certificate.presented().isEmpty() && certificate.problem().isEmpty()
                ? Optional.of("the serving certificate")
                : Optional.empty();
    }

    @Override
    public void observe() {
        attempt("the client authorities", clients::reload);
        certificate.problem(attempt("the serving certificate", this::reload));
    }

    private void reload() {
        Instant now = clock.instant();
        Shared source = shared;
        Optional<TlsIdentity> found = source == null ? options.identityInFiles() : fromSecret(source, now);
        if (found.isEmpty()
                && (source == null || (!settings.writes() && source.watch().loaded()))) {
            found = certificate
                    .presented()
                    .filter(made -> made.expires().isAfter(now))
                    .or(() -> Optional.of(temporary(now)));
        }
        if (found.isPresent() && certificate.offer(found.get(), now)) {
            LOG.logf(
                    found.get().expires().isAfter(now) ? Logger.Level.INFO : Logger.Level.WARN,
                    "loaded the serving certificate %s",
                    found.get());
            admission.wake();
        }
    }

    private Optional<TlsIdentity> fromSecret(Shared source, Instant now) {
        Watch<ObjectNode> watch = source.watch();
        if (!watch.problem().isEmpty()) {
            throw new BadInputException(watch.problem());
        }
        Optional<ObjectNode> stored = watch.get(source.secret().ref().key());
        if (!watch.current()) {
            return Optional.empty();
        }
        for (Outcome outcome : writer.ensureOnAnyReplica(name(), source.secret().plan(stored, now), Api.TIMEOUT)) {
            if (outcome.done()) {
                // Taking it from the watch, like the other replicas, means that an older one can never follow it.
                return Optional.empty();
            }
            if (outcome.result() == Outcome.Result.FAILED && stored.isEmpty()) {
                throw new BadInputException("cannot create " + source.secret().ref() + ": " + outcome.problem());
            }
        }
        return stored.map(source.secret()::identity);
    }

    /** For a process with neither files nor a Secret; its callers cannot verify it. */
    private TlsIdentity temporary(Instant now) {
        return CertificateAuthority.create("plimsoll-temporary", now, options.lifetime())
                .issue("plimsoll", hosts(), now, options.lifetime());
    }

    private List<String> hosts() {
        return options.endpoint(settings.namespace()).hosts();
    }

    /** Gives the problem, if any, and logs it once. Files are often half replaced for a moment. */
    private String attempt(String what, Runnable load) {
        try {
            load.run();
            logged.remove(what);
            return "";
        } catch (BadInputException e) {
            String problem = String.valueOf(e.getMessage());
            if (!problem.equals(logged.put(what, problem))) {
                LOG.warnf("cannot load %s, and will keep trying: %s", what, problem);
            }
            return problem;
        }
    }
}
