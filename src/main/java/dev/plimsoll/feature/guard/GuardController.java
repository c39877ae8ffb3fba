package dev.plimsoll.feature.guard;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.admission.Admission;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.lease.Freshness;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Writer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes abandoned marks off pods, and keeps DeletionGuards' status and the policy for an outage. */
@ApplicationScoped
class GuardController implements Controller {
    private final Guards guards;
    private final ClusterState cluster;
    private final Admission admission;
    private final FallbackWebhook fallback;
    private final Watches watches;
    private final Freshness freshness;
    private final Writer writer;
    private final GuardOptions options;
    private final MeterRegistry meters;
    private final Clock clock;
    private @Nullable OutageRulesKeeper outage;

    GuardController(
            Guards guards,
            ClusterState cluster,
            Admission admission,
            FallbackWebhook fallback,
            Watches watches,
            Freshness freshness,
            Writer writer,
            GuardOptions options,
            MeterRegistry meters,
            Clock clock) {
        this.guards = guards;
        this.cluster = cluster;
        this.admission = admission;
        this.fallback = fallback;
        this.watches = watches;
        this.freshness = freshness;
        this.writer = writer;
        this.options = options;
        this.meters = meters;
        this.clock = clock;
    }

    @Override
    public String name() {
        return GuardWebhook.NAME;
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(GuardFeature.NAME) && !settings.stateless();
    }

    @Override
    public void start(Runnable wake) {
        guards.watch().onChange(wake).onChange(admission::wake);
        admission.onChange(wake);
        outage = new OutageRulesKeeper(watches, admission, fallback, writer, wake);
        cluster.nodes().start().onStateChange(wake);
        Watch<PodInfo> pods = cluster.pods().start().onStateChange(wake);
        Gauge.builder(
                        "plimsoll.guard.draining.pods",
                        () -> pods.values().stream().filter(Mark::carriedBy).count())
                .description("Pods whose deletion was denied, and that still exist")
                .register(meters);
    }

    @Override
    public Optional<String> waitingFor() {
        if (!guards.watch().loaded()) {
            return Optional.of("DeletionGuards");
        }
        return cluster.pods().loaded() ? Optional.empty() : Optional.of("pods");
    }

    @Override
    public void reconcile() {
        if (!guards.watch().current() || !cluster.pods().current()) {
            return;
        }
        Instant now = clock.instant();
        GuardIndex index = guards.index();
        OutageRulesKeeper keeper = requireNonNull(outage);
        keeper.reconcile(index, now);
        Map<String, List<PodInfo>> neighbours = new HashMap<>();
        List<Plan> plans = new ArrayList<>();
        for (PodInfo pod : cluster.pods().values()) {
            if (!index.in(pod.namespace()).isEmpty()) {
                neighbours
                        .computeIfAbsent(pod.namespace(), namespace -> new ArrayList<>())
                        .add(pod);
            }
            // A terminating pod keeps its label, or it would start taking work again on its way out.
            if (Mark.carriedBy(pod)
                    && !pod.terminating()
                    && Mark.on(pod, options.forgetAfter(), now).isEmpty()) {
                plans.add(Plan.of(Mark.removal(pod, "nobody is trying to delete it any more")));
            }
        }
        GuardStatus status =
                new GuardStatus(index, admission.path(GuardWebhook.NAME), keeper.problem(), freshness.note(), now);
        for (StoredGuard stored : guards.watch().values()) {
            plans.add(status.plan(
                    stored, neighbours.getOrDefault(stored.namespace(), List.of()), keeper.follows(stored, now)));
        }
        writer.ensureEach(name(), Plan.concat(plans));
    }

    @Override
    public void lastLeaderStopped() {
        for (StoredGuard stored : guards.watch().values()) {
            writer.ensureOnAnyReplica(name(), GuardStatus.stopped(stored.object(), clock.instant()), Api.TIMEOUT);
        }
    }
}
