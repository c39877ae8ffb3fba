package dev.plimsoll.placement;

import static java.util.stream.Collectors.toSet;

import dev.plimsoll.cluster.ClusterState;
import dev.plimsoll.cluster.Controller;
import dev.plimsoll.cluster.Feature;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.Settings;
import dev.plimsoll.plan.Events;
import dev.plimsoll.plan.Outcome;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.plan.Step;
import dev.plimsoll.plan.Writer;
import dev.plimsoll.telemetry.Metric;
import dev.plimsoll.telemetry.Telemetry;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Runs placement's pass: every replica decides, and the lease holder writes labels, taints, status and wake-ups. */
@ApplicationScoped
class PlacementController implements Controller {
    /** TAS's own role may not write status; asking at every pass would only fill the audit log. */
    private static final Duration REST_WHEN_FORBIDDEN = Duration.ofMinutes(1);

    private final Placement placement;
    private final ClusterState cluster;
    private final Telemetry telemetry;
    private final Writer writer;
    private final Events events;
    private final Clock clock;
    private final MultiGauge violatingNodes;
    private final Map<String, PodInfo> unscheduled = new ConcurrentHashMap<>();
    private volatile boolean warm;
    private Plan nodeWrites = Plan.EMPTY;
    private Plan statusWrites = Plan.EMPTY;
    private Instant nextRequeue = Instant.MIN;
    private Instant nextStatus = Instant.MIN;

    PlacementController(
            Placement placement,
            ClusterState cluster,
            Telemetry telemetry,
            Writer writer,
            Events events,
            MeterRegistry meters,
            Clock clock) {
        this.placement = placement;
        this.cluster = cluster;
        this.telemetry = telemetry;
        this.writer = writer;
        this.events = events;
        this.clock = clock;
        violatingNodes = MultiGauge.builder("plimsoll.policy.violating.nodes")
                .description("Nodes that violate the policy's strategy")
                .register(meters);
    }

    @Override
    public String name() {
        return "placement";
    }

    /** Rebalancing acts on placement's policies and labels. */
    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(Feature.PLACEMENT) || settings.enabled(Feature.REBALANCE);
    }

    @Override
    public void start(Runnable wake) {
        placement.start();
        placement.policies().onChange(wake);
        telemetry.onRefresh(wake);
        cluster.nodes().onStateChange(wake).listen((before, after) -> {
            if (before == null
                    || after == null
                    || !before.labels().equals(after.labels())
                    || !before.taints().equals(after.taints())) {
                wake.run();
            }
        });
        cluster.pods().onStateChange(wake).listen((before, after) -> {
            if (before != null) {
                unscheduled.remove(before.uid());
            }
            if (after != null
                    && after.nodeName().isEmpty()
                    && !after.whyUnscheduled().isEmpty()) {
                unscheduled.put(after.uid(), after);
            }
        });
    }

    /** Only the first metrics are waited for: a later policy must not take a replica out of service. */
    @Override
    public Optional<String> waitingFor() {
        if (warm) {
            return Optional.empty();
        }
        Optional<String> waiting = placement
                .waitingForCaches()
                .or(() -> placement.loading(metricsOf(placement.policies().values())));
        warm = waiting.isEmpty();
        return waiting;
    }

    @Override
    public boolean needsTick() {
        return !telemetry.refreshing();
    }

    @Override
    public void observe() {
        nodeWrites = Plan.EMPTY;
        statusWrites = Plan.EMPTY;
        // Asked before the copy is taken: a list that ends in between must not make a part look like the whole.
        boolean complete = placement.policies().current() && cluster.nodes().current();
        List<Policy> policies = List.copyOf(placement.policies().values());
        Set<String> metrics = metricsOf(policies);
        telemetry.want(name(), metrics);
        if (!complete) {
            return;
        }
        Readings readings = placement.measured();
        Marking marking = placement.enforce(policies, metrics, readings);
        nodeWrites = marking.plan();
        List<Plan> statuses = new ArrayList<>();
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        for (Policy policy : policies) {
            if (policy.metrics().stream()
                    .noneMatch(metric -> readings.metric(metric).phase() == Metric.Phase.LOADING)) {
                TasPolicy.Status status = PolicyStatus.of(policy, readings, marking);
                statuses.add(PolicyStatus.plan(policy, status));
                status.violations()
                        .forEach(violation -> rows.add(MultiGauge.Row.of(
                                Tags.of("policy", policy.id().toString(), "strategy", violation.strategy()),
                                violation.count())));
            }
        }
        statusWrites = Plan.concat(statuses);
        violatingNodes.register(rows, true);
    }

    @Override
    public void reconcile() {
        writer.ensureEach(name(), nodeWrites).stream().filter(Outcome::done).forEach(this::record);
        Instant now = clock.instant();
        if (now.isAfter(nextStatus)
                && writer.ensureEach(name(), statusWrites).stream()
                        .anyMatch(outcome ->
                                outcome.error() != null && outcome.error().forbidden())) {
            nextStatus = now.plus(REST_WHEN_FORBIDDEN);
        }
        if (now.isAfter(nextRequeue) && !writer.ensure(name(), requeue()).isEmpty()) {
            nextRequeue = now.plus(Requeue.INTERVAL);
        }
    }

    private Plan requeue() {
        Map<PolicyId, List<PodInfo>> waiting = new HashMap<>();
        unscheduled
                .values()
                .forEach(pod -> placement
                        .policyIdOf(pod)
                        .ifPresent(id -> waiting.computeIfAbsent(id, absent -> new ArrayList<>())
                                .add(pod)));
        return Requeue.plan(
                waiting,
                id -> placement.verdicts(placement.policy(id)).passing(),
                cluster.nodes().values());
    }

    private void record(Outcome outcome) {
        Step step = outcome.step();
        String why = String.join(
                "; ", placement.marking().reasons(step.target().name()).values());
        events.happened(
                name(),
                new Events.Event(
                        step.target(),
                        outcome.object().at("/metadata/uid").asText(),
                        false,
                        "MarksChanged",
                        step.reason() + (why.isEmpty() ? "" : " (" + why + ")")));
    }

    private static Set<String> metricsOf(Collection<Policy> policies) {
        return policies.stream().flatMap(policy -> policy.metrics().stream()).collect(toSet());
    }
}
