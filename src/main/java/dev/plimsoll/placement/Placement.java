package dev.plimsoll.placement;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.plimsoll.cluster.ClusterState;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.Settings;
import dev.plimsoll.cluster.Watch;
import dev.plimsoll.cluster.Watches;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.telemetry.Metric;
import dev.plimsoll.telemetry.Telemetry;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Placement's live state, for the extender, the controller and other features. No method does I/O. */
@ApplicationScoped
public class Placement {
    /** What applying a policy would do: its status, the nodes it would reject, and the writes to nodes. */
    public record Preview(Policy policy, TasPolicy.Status status, Verdicts verdicts, Plan plan) {}

    private final ClusterState cluster;
    private final Telemetry telemetry;
    private final StrategyRegistry registry;
    private final Settings settings;
    private final PlacementOptions options;
    private final Clock clock;
    private final PolicyChoice choice;
    private final Supplier<Watch<Policy>> policies;
    private final Forecast forecast;
    private final Placer placer;
    private volatile Marking marking = Marking.NONE;

    Placement(
            ClusterState cluster,
            Watches watches,
            Telemetry telemetry,
            StrategyRegistry registry,
            Settings settings,
            PlacementOptions options,
            Clock clock) {
        this.cluster = cluster;
        this.telemetry = telemetry;
        this.registry = registry;
        this.settings = settings;
        this.options = options;
        this.clock = clock;
        choice = new PolicyChoice(options.defaultPolicy(), settings.namespace());
        policies = Suppliers.memoize(() -> watches.watch(
                TasPolicy.TYPE,
                Watches.Scope.ALL,
                object -> PolicyReader.read(object, registry, settings.namespace())));
        forecast = new Forecast(() -> cluster.nodes().values(), telemetry::metric, options.podWarmup());
        placer = new Placer(this::policyOf, forecast, clock);
    }

    /** The stored policies, keyed by {@code namespace/name}. */
    public Watch<Policy> policies() {
        return policies.get();
    }

    public Optional<Policy> policy(PolicyId id) {
        return policies().get(id.toString());
    }

    /** The policy that the pod's label or {@code --default-policy} names, which may not exist. */
    public Optional<PolicyId> policyIdOf(PodInfo pod) {
        return choice.of(pod);
    }

    public Optional<Policy> policyOf(PodInfo pod) {
        return policyIdOf(pod).flatMap(this::policy);
    }

    /** The readings as measured, which labels, taints and status follow. */
    public Readings measured() {
        return forecast.measured(clock.instant());
    }

    /** The readings plus the pods placed since, which the extender follows. */
    public Readings expected() {
        return forecast.expected(clock.instant());
    }

    /** What the extender would say now for a pod under that policy. */
    public Verdicts verdicts(Optional<Policy> policy) {
        return new Verdicts(policy.orElse(null), expected());
    }

    /** The last pass's labels and taints, with their reasons. */
    public Marking marking() {
        return marking;
    }

    public TasPolicy.Status status(Policy policy) {
        return PolicyStatus.of(policy, measured(), marking);
    }

    /**
     * Checks a TASPolicy that need not be stored. Its {@link Policy#metrics} must be wanted from telemetry before a
     * preview.
     */
    public Policy read(ObjectNode object) {
        return PolicyReader.read(object, registry, settings.namespace());
    }

    /** The next pass, were this policy stored in place of its namesake. It changes nothing. */
    public Preview preview(Policy policy) {
        List<Policy> all = Stream.concat(
                        policies().values().stream()
                                .filter(stored -> !stored.id().equals(policy.id())),
                        Stream.of(policy))
                .toList();
        Readings readings = measured();
        Marking trial = decide(registry.copy(), all, readings);
        return new Preview(
                policy, PolicyStatus.of(policy, readings, trial), verdicts(Optional.of(policy)), trial.plan());
    }

    public Placer placer() {
        return placer;
    }

    /** What is still to be loaded before the extender can answer for this pod. */
    public Optional<String> waitingFor(PodInfo pod) {
        return waitingForCaches().or(() -> policyOf(pod).flatMap(policy -> loading(policy.schedulingMetrics())));
    }

    Optional<String> waitingForCaches() {
        if (!policies().loaded()) {
            return Optional.of("TASPolicies");
        }
        if (!cluster.nodes().loaded()) {
            return Optional.of("nodes");
        }
        // Without the right to read pods, placement still works, counting only its own guesses.
        return cluster.pods().loaded() || cluster.pods().state() == Watch.State.FORBIDDEN
                ? Optional.empty()
                : Optional.of("pods");
    }

    Optional<String> loading(Collection<String> metrics) {
        return metrics.stream()
                .filter(metric -> telemetry.metric(metric).phase() == Metric.Phase.LOADING)
                .findFirst()
                .map(metric -> "the first readings of " + metric);
    }

    void start() {
        cluster.nodes().listen(forecast::nodeChanged);
        cluster.pods().listen((before, after) -> forecast.podChanged(before, after, oldestReading()));
    }

    /** Runs the registry over these readings and remembers the result. */
    Marking enforce(Collection<Policy> stored, Set<String> metrics, Readings readings) {
        forecast.tidy(metrics, oldestReading());
        Marking next = decide(registry, stored, readings);
        marking = next;
        return next;
    }

    private Marking decide(StrategyRegistry strategies, Collection<Policy> stored, Readings readings) {
        strategies.follow(stored);
        return Marker.decide(
                strategies.enforce(readings), readings, cluster.nodes()::get, marking, options.maxTaintedPercent());
    }

    private Instant oldestReading() {
        return clock.instant().minus(settings.maxMetricAge());
    }
}
