package dev.plimsoll.feature.guard;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.plimsoll.admission.Admission;
import dev.plimsoll.decide.guard.DrainingMark;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.GuardIndex;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.lease.Freshness;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.StatusWriter;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Takes abandoned marks off pods, and keeps DeletionGuards' status and the policy for an outage. */
@ApplicationScoped
class GuardController implements Controller {
    private final Guards guards;
    private final ClusterState cluster;
    private final Admission admission;
    private final OutageRulesKeeper outage;
    private final Freshness freshness;
    private final Writer writer;
    private final StatusWriter statuses;
    private final GuardOptions options;
    private final MeterRegistry meters;

    GuardController(
            Guards guards,
            ClusterState cluster,
            Admission admission,
            OutageRulesKeeper outage,
            Freshness freshness,
            Writer writer,
            StatusWriter statuses,
            GuardOptions options,
            MeterRegistry meters) {
        this.guards = guards;
        this.cluster = cluster;
        this.admission = admission;
        this.outage = outage;
        this.freshness = freshness;
        this.writer = writer;
        this.statuses = statuses;
        this.options = options;
        this.meters = meters;
    }

    @Override
    public String name() {
        return GuardWebhook.NAME;
    }

    @Override
    public boolean enabled(Settings settings) {
        return guards.enabled(settings);
    }

    @Override
    public void start(Runnable wake) {
        guards.watch().onChange(wake);
        admission.onChange(wake);
        outage.start(wake);
        cluster.nodes().start().onStateChange(wake);
        cluster.pods().start().onStateChange(wake);
        Gauge.builder(
                        "plimsoll.guard.draining.pods",
                        () -> cluster.snapshot().pods().values().stream()
                                .filter(DrainingMark::carriedBy)
                                .count())
                .description("Pods whose deletion was denied, and that still exist")
                .register(meters);
    }

    @Override
    public Optional<String> waitingFor() {
        return cluster.pods().loaded() ? Optional.empty() : Optional.of("pods");
    }

    @Override
    public void reconcile() {
        ClusterSnapshot snapshot = cluster.snapshot();
        if (!guards.watch().current() || !snapshot.podsCurrent()) {
            return;
        }
        Instant now = snapshot.now();
        GuardIndex index = guards.index();
        outage.reconcile(index, now);
        ListMultimap<String, PodInfo> byNamespace = ArrayListMultimap.create();
        List<Step> removals = new ArrayList<>();
        for (PodInfo pod : snapshot.pods().values()) {
            if (!index.in(pod.namespace()).isEmpty()) {
                byNamespace.put(pod.namespace(), pod);
            }
            if (DrainingMark.abandoned(pod, options.forgetAfter(), now)) {
                removals.add(markRemoval(pod, "nobody is trying to delete it any more"));
            }
        }
        writer.ensureEach(name(), new Plan(removals));
        GuardStatus status =
                new GuardStatus(index, admission.reachability(name()), outage.problem(), freshness.note(), now);
        statuses.writeAll(
                name(),
                guards.watch().values().stream()
                        .flatMap(
                                guard -> status
                                        .of(guard, byNamespace.get(guard.ref().namespace()), outage.follows(guard, now))
                                        .stream())
                        .toList());
    }

    /** Conflicts if the pod has changed, since the change may be a new attempt. */
    static Step markRemoval(PodInfo pod, String why) {
        Precondition unchanged = new Precondition(pod.uid(), pod.resourceVersion());
        return new Step.Patch(pod.ref(), "", unchanged, DrainingMark.patchToRemove(pod), why);
    }

    @Override
    public void lastLeaderStopped() {
        for (Parsed<Guard> guard : guards.watch().values()) {
            writer.ensureOnAnyReplica(
                    name(),
                    GuardStatus.stopped(guard.object(), cluster.snapshot().now()),
                    Api.TIMEOUT);
        }
    }
}
