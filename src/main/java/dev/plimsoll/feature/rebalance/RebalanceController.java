package dev.plimsoll.feature.rebalance;

import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.loop.Brake;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.write.Writer;
import dev.plimsoll.telemetry.PodUsage;
import dev.plimsoll.telemetry.Telemetry;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import jakarta.enterprise.context.ApplicationScoped;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Every replica follows which nodes are hot; the lease holder taints, evicts and writes status. */
@ApplicationScoped
class RebalanceController implements Controller {
    static final String NAME = "rebalance";

    private final Rebalancing rebalancing;
    private final Snapshots snapshots;
    private final ClusterState cluster;
    private final Telemetry telemetry;
    private final Brake brake;
    private final PodUsage usage;
    private final StatusStore store;
    private final LiveEvictor.Factory evictors;
    private final MemoryRelief memoryRelief;
    private final Writer writer;
    private final DecisionStream decisionStream;
    private final MultiGauge hotNodes;
    private List<Relief> reliefs = List.of();

    RebalanceController(
            Rebalancing rebalancing,
            Snapshots snapshots,
            ClusterState cluster,
            Telemetry telemetry,
            Brake brake,
            PodUsage usage,
            StatusStore store,
            LiveEvictor.Factory evictors,
            RebalanceOptions options,
            Writer writer,
            DecisionStream decisionStream,
            MeterRegistry meters) {
        this.rebalancing = rebalancing;
        this.snapshots = snapshots;
        this.cluster = cluster;
        this.telemetry = telemetry;
        this.brake = brake;
        this.usage = usage;
        this.store = store;
        this.evictors = evictors;
        this.memoryRelief = options.memoryRelief();
        this.writer = writer;
        this.decisionStream = decisionStream;
        hotNodes = MultiGauge.builder("plimsoll.rebalance.hot.nodes")
                .description("Nodes that the Rebalancer finds hot")
                .register(meters);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(RebalanceFeature.NAME);
    }

    @Override
    public void start(Runnable wake) {
        snapshots.rebalancers().onChange(wake);
        rebalancing.memoryStatus().onChange(wake);
        cluster.pods().start().onStateChange(wake);
        cluster.nodes().start().listen((before, after) -> {
            if (before != null
                    && after != null
                    && !NodeTaint.LOW_MEMORY.isOn(before)
                    && NodeTaint.LOW_MEMORY.isOn(after)) {
                wake.run();
            }
        });
        telemetry.onRefresh(wake);
        brake.start(wake);
    }

    /** It answers no requests, so it holds no replica back; while a cache is missing it evicts nothing. */
    @Override
    public Optional<String> waitingFor() {
        return Optional.empty();
    }

    @Override
    public boolean needsTick() {
        return !telemetry.refreshing();
    }

    @Override
    public void observe() {
        reliefs = List.of();
        telemetry.want(NAME, rebalancing.anyNodeInflated() ? Set.of(Metric.MEMORY_PERCENT) : Set.of());
        List<Relief> next = rebalancing.advance();
        hotNodes.register(
                next.stream()
                        .<MultiGauge.Row<?>>map(relief -> MultiGauge.Row.of(
                                Tags.of("rebalancer", relief.name()),
                                relief.hot().periods().size()))
                        .toList(),
                true);
        // On every replica, so that each explains a pod as the leader would.
        usage.measure(next.stream()
                .flatMap(relief -> relief.nodes().stream())
                .flatMap(node -> node.podsToMeasure().stream())
                .toList());
        reliefs = next;
    }

    @Override
    public void reconcile() {
        if (reliefs.isEmpty() || reliefs.get(0).planner().cluster().blind()) {
            return;
        }
        for (Relief relief : reliefs) {
            Snapshot snapshot = relief.planner().cluster();
            if (relief.rules().memoryPressure()) {
                writer.ensureEach(NAME, memoryRelief.taints(relief));
            }
            Evictor evictor = evictors.start(snapshot, history -> store.write(relief, history));
            new ReliefRound(relief, new EvictionPath(relief.planner(), evictor)).run();
        }
        reliefs.forEach(this::report);
    }

    private void report(Relief relief) {
        Rebalancer.Status status = StatusReport.of(relief);
        store.write(relief, status);
        for (Rebalancer.HotNode hot : status.nodes()) {
            NodeInfo node = relief.planner().cluster().nodes().get(hot.name());
            String cause = hot.cause();
            if (node != null && cause != null) {
                decisionStream.holds(
                        NAME, new dev.plimsoll.decide.Reason(node.ref(), node.uid(), true, "StaysHot", cause));
            }
        }
    }
}
