package dev.plimsoll.overcommit;

import com.google.common.collect.Lists;
import dev.plimsoll.admission.Admission;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.Brake;
import dev.plimsoll.cluster.ClusterState;
import dev.plimsoll.cluster.Controller;
import dev.plimsoll.cluster.Feature;
import dev.plimsoll.cluster.NodeInfo;
import dev.plimsoll.cluster.Settings;
import dev.plimsoll.cluster.Size;
import dev.plimsoll.cluster.Watches;
import dev.plimsoll.plan.Events;
import dev.plimsoll.plan.Outcome;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.plan.Step;
import dev.plimsoll.plan.Writer;
import dev.plimsoll.telemetry.Telemetry;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Brings every node to its decision, and reports in the configs' status. */
@ApplicationScoped
class OvercommitController implements Controller {
    static final String NAME = "overcommit";

    /** Nodes are decided again just before they are written, as writing a large pool takes long and pods keep coming. */
    private static final int NODES_PER_BATCH = 32;

    private final Overcommit overcommit;
    private final Caches caches;
    private final ClusterState cluster;
    private final ConfigStatuses statuses;
    private final Admission admission;
    private final Telemetry telemetry;
    private final Brake brake;
    private final Writer writer;
    private final Events events;
    private final Clock clock;
    private final OvercommitMetrics metrics;
    private final PolicyKeeper policy;
    private volatile Runnable wake = () -> {};
    private List<NodeDecision> decisions = List.of();
    private List<Boolean> webhooksNeeded = List.of();

    OvercommitController(
            Overcommit overcommit,
            Caches caches,
            ClusterState cluster,
            ConfigStatuses statuses,
            Admission admission,
            Telemetry telemetry,
            Brake brake,
            Api api,
            Watches watches,
            Writer writer,
            Events events,
            MeterRegistry meters,
            Clock clock) {
        this.overcommit = overcommit;
        this.caches = caches;
        this.cluster = cluster;
        this.statuses = statuses;
        this.admission = admission;
        this.telemetry = telemetry;
        this.brake = brake;
        this.writer = writer;
        this.events = events;
        this.clock = clock;
        metrics = new OvercommitMetrics(meters);
        policy = new PolicyKeeper(api, watches, () -> wake.run());
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(Feature.OVERCOMMIT);
    }

    @Override
    public void start(Runnable wakeUp) {
        wake = wakeUp;
        caches.open(wakeUp);
        statuses.open(wakeUp);
        admission.onChange(wakeUp);
        telemetry.onRefresh(wakeUp);
        brake.onChange(wakeUp);
    }

    @Override
    public Optional<String> waitingFor() {
        return caches.waitingFor();
    }

    @Override
    public void observe() {
        if (waitingFor().isPresent()) {
            return;
        }
        List<Boolean> needed = List.of(caches.current(), caches.configsServed(), caches.inUse());
        if (!needed.equals(webhooksNeeded)) {
            webhooksNeeded = needed;
            admission.wake();
        }
        caches.observe(clock.instant());
        decisions = overcommit.nodes();
        metrics.update(decisions, cluster.nodes(), caches.configs());
    }

    @Override
    public void reconcile() {
        if (!trustworthy()) {
            return;
        }
        restoreWipedRecords();
        List<String> due = decisions.stream()
                .filter(decision -> cluster.nodes()
                        .get(decision.node())
                        .filter(node -> !plan(node, decision).isEmpty())
                        .isPresent())
                // Lowering a size and restoring a floor protect pods; a rise can wait.
                .sorted(Comparator.comparing(this::onlyGains))
                .map(NodeDecision::node)
                .toList();
        for (List<String> batch : Lists.partition(due, NODES_PER_BATCH)) {
            if (trustworthy()) {
                write(batch);
            }
        }
        statuses.report(decisions, clock.instant());
        writer.ensure(NAME, policy.plan(caches.inUse(), clock.instant()));
        metrics.policyRegistered(policy.registered());
    }

    private void restoreWipedRecords() {
        writer.ensureEach(
                NAME,
                Plan.concat(cluster.nodes().values().stream()
                        .flatMap(node -> caches.wipedFrom(node).map(record -> NodePlan.restore(node, record)).stream())
                        .toList()));
    }

    private boolean trustworthy() {
        return caches.current() && cluster.pods().current();
    }

    private boolean onlyGains(NodeDecision decision) {
        Size floor = new Size(
                decision.cpu().sizing().floor(), decision.memory().sizing().floor());
        return cluster.nodes()
                .get(decision.node())
                .map(NodeInfo::advertised)
                .filter(advertised -> floor.fitsIn(advertised) && advertised.fitsIn(decision.advertised()))
                .isPresent();
    }

    private void write(List<String> names) {
        List<String> braking = brake.reasons();
        List<Plan> plans = names.stream()
                .flatMap(name -> cluster.nodes().get(name).stream())
                .flatMap(node -> overcommit.decide(node, braking).map(decision -> plan(node, decision)).stream())
                .toList();
        for (Outcome outcome : writer.ensureEach(NAME, Plan.concat(plans))) {
            if (outcome.done()) {
                Step step = outcome.step();
                boolean tainting =
                        step instanceof Step.Patch patch && patch.patch().has("spec");
                events.happened(
                        NAME,
                        new Events.Event(
                                step.target(),
                                outcome.object().at("/metadata/uid").asText(),
                                false,
                                tainting ? "OverTargetTaint" : "OvercommitResized",
                                step.reason()));
            }
        }
    }

    private Plan plan(NodeInfo node, NodeDecision decision) {
        return caches.wipedFrom(node).isPresent()
                ? Plan.EMPTY
                : NodePlan.next(node, decision, overcommit.pathProven(), clock.instant());
    }
}
