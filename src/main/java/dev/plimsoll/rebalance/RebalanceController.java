package dev.plimsoll.rebalance;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.cluster.ApiException;
import dev.plimsoll.cluster.Brake;
import dev.plimsoll.cluster.ClusterState;
import dev.plimsoll.cluster.Controller;
import dev.plimsoll.cluster.Feature;
import dev.plimsoll.cluster.Leadership;
import dev.plimsoll.cluster.NodeInfo;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.Settings;
import dev.plimsoll.plan.Events;
import dev.plimsoll.plan.Outcome;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.plan.Step;
import dev.plimsoll.plan.Writer;
import dev.plimsoll.telemetry.Telemetry;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Every replica follows the heat; the lease holder evicts and writes status. */
@ApplicationScoped
class RebalanceController implements Controller {
    /** Guards may take seconds to answer, and a round must not go on from an old snapshot. */
    private static final Duration LONGEST_ROUND = Duration.ofSeconds(10);

    private final Rebalancing rebalancing;
    private final ClusterState cluster;
    private final Telemetry telemetry;
    private final Brake brake;
    private final Leadership leadership;
    private final PodUsage usage;
    private final Writer writer;
    private final Events events;
    private final MeterRegistry meters;
    private final MultiGauge hotNodes;
    private final Clock clock;
    private @Nullable Judge judge;
    private boolean led;

    RebalanceController(
            Rebalancing rebalancing,
            ClusterState cluster,
            Telemetry telemetry,
            Brake brake,
            Leadership leadership,
            PodUsage usage,
            Writer writer,
            Events events,
            MeterRegistry meters,
            Clock clock) {
        this.rebalancing = rebalancing;
        this.cluster = cluster;
        this.telemetry = telemetry;
        this.brake = brake;
        this.leadership = leadership;
        this.usage = usage;
        this.writer = writer;
        this.events = events;
        this.meters = meters;
        this.clock = clock;
        hotNodes = MultiGauge.builder("plimsoll.rebalance.hot.nodes")
                .description("Nodes that the Rebalancer finds hot")
                .register(meters);
    }

    @Override
    public String name() {
        return "rebalance";
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(Feature.REBALANCE);
    }

    @Override
    public void start(Runnable wake) {
        rebalancing.configs().onChange(wake);
        cluster.pods().onStateChange(wake);
        telemetry.onRefresh(wake);
        brake.onChange(wake);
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
        judge = null;
        if (rebalancing.configs().values().isEmpty()) {
            hotNodes.register(List.of(), true);
            return;
        }
        Judge next = rebalancing.judge(!led);
        led = leadership.leading();
        rebalancing.remember(next);
        hotNodes.register(
                next.rebalancers().stream()
                        .<MultiGauge.Row<?>>map(name -> MultiGauge.Row.of(
                                Tags.of("rebalancer", name),
                                next.standing(name).heat().spells().size()))
                        .toList(),
                true);
        judge = next;
    }

    @Override
    public void reconcile() {
        Judge current = judge;
        if (current == null || !led || current.cluster().blind()) {
            return;
        }
        try {
            current.rebalancers().forEach(name -> new Round(current, name, new Evictions(current, name)).run());
        } finally {
            rebalancing.remember(current);
        }
        writer.ensureEach(
                name(),
                Plan.concat(current.rebalancers().stream()
                        .map(name -> Plan.status(
                                Rebalancer.TYPE, current.standing(name).config().object(), Report.of(current, name)))
                        .toList()));
    }

    private final class Evictions implements Round.Evictor {
        private final Snapshot snapshot;
        private final String rebalancer;
        private final Instant deadline = clock.instant().plus(LONGEST_ROUND);

        Evictions(Judge current, String rebalancer) {
            this.snapshot = current.cluster();
            this.rebalancer = rebalancer;
        }

        @Override
        public void measure(List<PodInfo> pods) {
            usage.measure(pods);
        }

        @Override
        public boolean stopped() {
            return clock.instant().isAfter(deadline) || held();
        }

        private boolean held() {
            return !leadership.leading() || rebalancing.hold().isPresent();
        }

        /** A real eviction that a guard denies would start its {@code maxWait}, so a dry run goes first. */
        @Override
        public Optional<Instant> evict(PodInfo pod, String why) {
            Step eviction = new Step.Evict(pod.ref(), pod.uid(), why);
            Outcome outcome = writer.rehearse(eviction);
            if (outcome.done()) {
                if (held()) {
                    return Optional.empty();
                }
                outcome = writer.ensure(name(), Plan.of(eviction)).get(0);
                ApiException error = outcome.error();
                // Without a clear answer it may have happened, and one pod too few is better than one too many.
                if (error != null && (error.code() == 0 || error.code() >= 500)) {
                    return Optional.of(clock.instant());
                }
            }
            if (outcome.result() == Outcome.Result.FAILED) {
                refused(pod, outcome);
            } else if (outcome.done()) {
                evicted(pod, why);
            }
            // Under --dry-run the pod counts as gone, so that the log shows the real choice and no more.
            return outcome.done() || outcome.result() == Outcome.Result.SKIPPED
                    ? Optional.of(clock.instant())
                    : Optional.empty();
        }

        private void refused(PodInfo pod, Outcome outcome) {
            count("denied");
            if (rebalancing.refused(pod, clock.instant())) {
                boolean fault = requireNonNull(outcome.error()).code() != 429;
                events.happened(
                        name(),
                        new Events.Event(
                                pod.ref(),
                                pod.uid(),
                                fault,
                                "EvictionSkipped",
                                "Stays on hot node " + pod.nodeName() + ": " + outcome.problem()));
            }
        }

        private void evicted(PodInfo pod, String why) {
            count("evicted");
            NodeInfo node = requireNonNull(snapshot.nodes().get(pod.nodeName()));
            events.happened(name(), new Events.Event(pod.ref(), pod.uid(), false, "Evicted", "Evicted because " + why));
            events.happened(
                    name(),
                    new Events.Event(
                            node.ref(),
                            node.uid(),
                            false,
                            "PodEvicted",
                            "Evicted " + pod.ref().key() + " because " + why));
        }

        private void count(String result) {
            meters.counter("plimsoll.rebalance.evictions", "rebalancer", rebalancer, "result", result)
                    .increment();
        }
    }
}
