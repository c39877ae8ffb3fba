package dev.plimsoll.feature.rebalance;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.decide.eviction.MoveTracker;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.relief.MemoryRelief;
import dev.plimsoll.decide.relief.ReliefState;
import dev.plimsoll.decisions.DecisionStream;
import dev.plimsoll.eviction.EvictingFeature;
import dev.plimsoll.eviction.EvictionPath;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.StatusWriter;
import dev.plimsoll.runtime.write.Writer;
import dev.plimsoll.taint.TaintPatch;
import dev.plimsoll.telemetry.PodUsage;
import dev.plimsoll.telemetry.Telemetry;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every replica follows which nodes are hot; the lease holder taints, evicts and writes status. */
@ApplicationScoped
class RebalanceController implements Controller, EvictingFeature {
    private static final String NAME = RebalanceFeature.NAME;

    private record Pass(Rebalancing.Inputs inputs, Decision<ReliefState> decision) {}

    private final Rebalancing rebalancing;
    private final ClusterState cluster;
    private final Telemetry telemetry;
    private final PodUsage usage;
    private final EvictionPath path;
    private final StatusStore store;
    private final MemoryRelief memoryRelief;
    private final Writer writer;
    private final StatusWriter statusWriter;
    private final DecisionStream decisions;
    private final MeterRegistry meters;
    private final MultiGauge hotNodes;
    private @Nullable Pass pass;

    RebalanceController(
            Rebalancing rebalancing,
            ClusterState cluster,
            Telemetry telemetry,
            PodUsage usage,
            EvictionPath path,
            StatusStore store,
            RebalanceOptions options,
            Writer writer,
            StatusWriter statusWriter,
            DecisionStream decisions,
            MeterRegistry meters) {
        this.rebalancing = rebalancing;
        this.cluster = cluster;
        this.telemetry = telemetry;
        this.usage = usage;
        this.path = path;
        this.store = store;
        this.memoryRelief = options.memoryRelief();
        this.writer = writer;
        this.statusWriter = statusWriter;
        this.decisions = decisions;
        this.meters = meters;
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
        return settings.enabled(NAME);
    }

    @Override
    public void start(Runnable wake) {
        rebalancing.start(wake);
        path.start(wake);
        telemetry.onRefresh(wake);
        // Memory relief evicts only once it sees its taint.
        cluster.nodes().listen((before, after) -> {
            if (before != null
                    && after != null
                    && !NodeTaint.LOW_MEMORY.isOn(before)
                    && NodeTaint.LOW_MEMORY.isOn(after)) {
                wake.run();
            }
        });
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
        boolean inflated = cluster.snapshot().nodes().values().stream().anyMatch(memoryRelief::watches);
        telemetry.want(NAME, inflated ? Set.of(Metric.MEMORY_PERCENT) : Set.of());
        ReliefState state = decide(rebalancing.inputs()).state();
        // On every replica, so that each explains a pod as the leader would.
        if (usage.measure(state.podsToMeasure())) {
            state = decide(rebalancing.inputs()).state();
        }
        hotNodes.register(
                state.reports().entrySet().stream()
                        .<MultiGauge.Row<?>>map(each -> MultiGauge.Row.of(
                                Tags.of("rebalancer", each.getKey()),
                                each.getValue().hotNodes()))
                        .toList(),
                true);
    }

    private Decision<ReliefState> decide(Rebalancing.Inputs inputs) {
        pass = new Pass(inputs, rebalancing.decide(inputs));
        return pass.decision;
    }

    @Override
    public void reconcile() {
        Rebalancing.Inputs inputs = requireNonNull(pass).inputs;
        store.tidy(inputs.stored());
        if (inputs.config().gate().stale()) {
            return;
        }
        taint(pass.decision.actions(SetTaint.class));
        Decision<ReliefState> decision = path.carryOut(this, inputs.cluster(), pass.decision, () -> decide(inputs));
        decision.reasons().forEach(reason -> decisions.holds(NAME, reason));
        report(inputs, decision.state());
    }

    private void taint(List<SetTaint> changes) {
        Map<ObjectRef, SetTaint> byNode = Maps.uniqueIndex(changes, SetTaint::target);
        for (Outcome outcome : writer.ensureEach(
                NAME, new Plan(changes.stream().map(TaintPatch::of).toList()))) {
            SetTaint change = requireNonNull(byNode.get(outcome.step().target()));
            if (outcome.done()) {
                String code = change.present() ? "LowMemory" : "MemoryRecovered";
                String message =
                        (change.present() ? "Tainted " : "Removed the taint ") + change.taint() + ": " + change.why();
                decisions.acted(
                        NAME,
                        change,
                        new Reason(change.target(), change.node().uid(), change.present(), code, message));
            }
        }
    }

    private void report(Rebalancing.Inputs inputs, ReliefState state) {
        Instant now = inputs.cluster().now();
        Set<TasPolicyId> withPods = rebalancing.policiesWithPods(inputs);
        Map<String, TasPolicyId> policies = new HashMap<>();
        inputs.rebalancers().forEach(each -> each.spec().ifPresent(spec -> policies.put(each.name(), spec.policy())));
        inputs.stored()
                .forEach((name, object) -> store.write(
                        name,
                        object,
                        RebalancerStatus.of(
                                store.latest(name, object),
                                requireNonNull(state.reports().get(name)),
                                requireNonNull(state.histories().get(name)),
                                Optional.ofNullable(policies.get(name)),
                                withPods,
                                now)));
        MoveTracker tracker = inputs.config().tracker();
        statusWriter.writeAll(
                NAME,
                inputs.overLimit().stream()
                        .map(each -> RebalancerStatus.overLimit(
                                each, tracker.read(each.object().path("status")), now))
                        .toList());
    }

    @Override
    public boolean current() {
        return rebalancing.current();
    }

    @Override
    public EvictionHistory history(String requester) {
        return rebalancing.history(requireNonNull(pass).inputs, requester);
    }

    @Override
    public boolean store(String requester, EvictionHistory history) {
        return store.write(
                requester, requireNonNull(requireNonNull(pass).inputs.stored().get(requester)), history);
    }

    @Override
    public void count(String requester, String result) {
        meters.counter("plimsoll.rebalance.evictions", "rebalancer", requester, "result", result)
                .increment();
    }
}
