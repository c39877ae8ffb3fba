package dev.plimsoll.guard;

import dev.plimsoll.admission.Admission;
import dev.plimsoll.admission.PathProof;
import dev.plimsoll.cluster.ClusterState;
import dev.plimsoll.cluster.Controller;
import dev.plimsoll.cluster.Feature;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.Settings;
import dev.plimsoll.cluster.Watch;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.plan.Writer;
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
import java.util.Set;

/** Takes abandoned marks off pods, and keeps DeletionGuards' status. */
@ApplicationScoped
class GuardController implements Controller {
    private final Guards guards;
    private final ClusterState cluster;
    private final Admission admission;
    private final Writer writer;
    private final GuardOptions options;
    private final MeterRegistry meters;
    private final Clock clock;

    GuardController(
            Guards guards,
            ClusterState cluster,
            Admission admission,
            Writer writer,
            GuardOptions options,
            MeterRegistry meters,
            Clock clock) {
        this.guards = guards;
        this.cluster = cluster;
        this.admission = admission;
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
        return settings.enabled(Feature.GUARD) && !settings.stateless();
    }

    @Override
    public void start(Runnable wake) {
        guards.watch().onChange(wake).onChange(admission::wake);
        admission.onChange(wake);
        cluster.nodes().onStateChange(wake);
        Watch<PodInfo> pods = cluster.pods().onStateChange(wake);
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
        Set<String> guarded = guards.namespaces();
        Map<String, List<PodInfo>> neighbours = new HashMap<>();
        List<Plan> plans = new ArrayList<>();
        for (PodInfo pod : cluster.pods().values()) {
            if (guarded.contains(pod.namespace())) {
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
        PathProof path = admission.path(GuardWebhook.NAME);
        for (StoredGuard stored : guards.watch().values()) {
            plans.add(stored.status(neighbours.getOrDefault(stored.namespace(), List.of()), path, now));
        }
        writer.ensureEach(name(), Plan.concat(plans));
    }
}
