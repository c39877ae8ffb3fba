package dev.plimsoll.feature.overcommit;

import com.google.common.collect.Lists;
import dev.plimsoll.admission.Admission;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.loop.Brake;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import dev.plimsoll.telemetry.Telemetry;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Brings every node to its decision, and reports in the configs' status. */
@ApplicationScoped
class OvercommitController implements Controller {
    static final String NAME = "overcommit";

    /** Nodes are decided again just before they are written, as writing a large pool takes long and pods keep coming. */
    private static final int NODES_PER_BATCH = 32;

    /** What a node that needed no write was planned from, so that it is not planned again while that holds. */
    private record Settled(String resourceVersion, NodeDecision decision, Safeguards safeguards) {}

    private final Overcommit overcommit;
    private final Caches caches;
    private final ClusterState cluster;
    private final ConfigStatuses statuses;
    private final Admission admission;
    private final Telemetry telemetry;
    private final Brake brake;
    private final Writer writer;
    private final DecisionStream decisionStream;
    private final Clock clock;
    private final OvercommitMetrics metrics;
    private final OutageProtection protection;
    private final ShrinkCheck shrinks;
    private volatile Runnable wake = () -> {};
    private List<NodeDecision> decisions = List.of();
    private Map<String, StepDown> stepDowns = Map.of();
    private Map<String, Settled> settled = Map.of();
    private List<Object> webhooksNeeded = List.of();

    OvercommitController(
            Overcommit overcommit,
            Caches caches,
            ClusterState cluster,
            ConfigStatuses statuses,
            Admission admission,
            Telemetry telemetry,
            Brake brake,
            ShrinkCheck shrinks,
            OutageProtection protection,
            Writer writer,
            DecisionStream decisionStream,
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
        this.decisionStream = decisionStream;
        this.clock = clock;
        this.shrinks = shrinks;
        metrics = new OvercommitMetrics(meters);
        this.protection = protection;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(OvercommitFeature.NAME);
    }

    @Override
    public void start(Runnable wakeUp) {
        wake = wakeUp;
        caches.open(wakeUp);
        statuses.open(wakeUp);
        protection.open(wakeUp);
        admission.onChange(wakeUp);
        telemetry.onRefresh(wakeUp);
        brake.start(wakeUp);
    }

    @Override
    public Optional<String> waitingFor() {
        return caches.waitingFor();
    }

    @Override
    public boolean needsTick() {
        return !telemetry.refreshing();
    }

    @Override
    public void observe() {
        if (waitingFor().isPresent()) {
            return;
        }
        protection.probe(caches.inUse(), clock.instant());
        caches.observe(decisions.stream().anyMatch(NodeDecision::waitsToStepDown), clock.instant());
        List<Object> needed = List.of(caches.webhooksNeeded(), caches.configsServed(), caches.smallestNode());
        if (!needed.equals(webhooksNeeded)) {
            webhooksNeeded = needed;
            admission.wake();
        }
        stepDowns = overcommit.planStepDowns();
        decisions = overcommit
                .eachNode()
                .map(this::lastIfEqual)
                .sorted(Overcommit.BY_NODE)
                .toList();
        metrics.update(decisions, cluster.nodes(), caches.configs(), stepDowns);
    }

    /** Keeping thousands of fresh copies at every pass would fill the old generation, and collecting that stalls requests. */
    private NodeDecision lastIfEqual(NodeDecision decision) {
        int last = Collections.binarySearch(decisions, decision, Overcommit.BY_NODE);
        return last >= 0 && decisions.get(last).equals(decision) ? decisions.get(last) : decision;
    }

    @Override
    public void reconcile() {
        if (!trustworthy()) {
            return;
        }
        protection.register(caches.inUse(), clock.instant());
        restoreWipedRecords();
        for (List<String> batch : Lists.partition(due(), NODES_PER_BATCH)) {
            if (trustworthy()) {
                write(batch);
            }
        }
        writer.ensureEach(NAME, caches.cpuManagers().record());
        statuses.report(decisions, stepDowns, clock.instant());
        metrics.policyInForce(protection.proof().proven());
    }

    /** The nodes that need a write. Lowering a size and restoring a floor protect pods; a rise can wait. */
    private List<String> due() {
        Safeguards safeguards = overcommit.safeguards();
        Map<String, Settled> still = new HashMap<>();
        List<String> urgent = new ArrayList<>();
        List<String> gains = new ArrayList<>();
        for (NodeDecision decision : decisions) {
            cluster.nodes().get(decision.node()).ifPresent(node -> {
                Settled state = new Settled(node.resourceVersion(), decision, safeguards);
                if (state.equals(settled.get(node.name()))
                        || plan(node, decision).isEmpty()) {
                    still.put(node.name(), state);
                } else {
                    (onlyGains(node, decision) ? gains : urgent).add(node.name());
                }
            });
        }
        settled = still;
        urgent.addAll(gains);
        return urgent;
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

    private static boolean onlyGains(NodeInfo node, NodeDecision decision) {
        Size floor = new Size(
                decision.cpu().sizing().floor(), decision.memory().sizing().floor());
        return floor.fitsIn(node.advertised()) && node.advertised().fitsIn(decision.advertised());
    }

    private void write(List<String> names) {
        List<String> braking = brake.reasons();
        List<CompletableFuture<Plan>> confirming = names.stream()
                .flatMap(name -> cluster.nodes().get(name).stream())
                .flatMap(node ->
                        overcommit
                                .decide(node, braking)
                                .map(decision -> shrinks.confirm(node, decision, plan(node, decision)))
                                .stream())
                .toList();
        List<Plan> plans = confirming.stream().map(CompletableFuture::join).toList();
        for (Outcome outcome : writer.ensureEach(NAME, Plan.concat(plans))) {
            if (outcome.result() == Outcome.Result.CONFLICT) {
                // The change that got in the way may be one that wakes no pass.
                wake.run();
            } else if (outcome.done()) {
                Step step = outcome.step();
                boolean tainting =
                        step instanceof Step.Patch patch && patch.patch().has("spec");
                decisionStream.happened(
                        NAME,
                        new Reason(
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
                : NodePlan.next(node, decision, overcommit.safeguards(), clock.instant());
    }
}
