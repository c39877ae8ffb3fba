package dev.plimsoll.feature.placement;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.PolicyChoice;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Plan;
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
    public record Preview(PlacementPolicy policy, TasPolicy.Status status, NodeVerdicts verdicts, Plan plan) {}

    private final ClusterState cluster;
    private final Telemetry telemetry;
    private final StrategyRegistry registry;
    private final Settings settings;
    private final PlacementOptions options;
    private final Clock clock;
    private final PolicyChoice choice;
    private final Supplier<Watch<PlacementPolicy>> policies;
    private final Forecast forecast;
    private final Placer placer;
    private final ExtenderCalls calls;
    private final VainPreemptions vainPreemptions;
    private final NodeWriter nodeWriter = new NodeWriter();
    private volatile Allotment allotment = Allotment.NONE;
    private volatile Marking marking = Marking.NONE;

    Placement(
            ClusterState cluster,
            Watches watches,
            Telemetry telemetry,
            StrategyRegistry registry,
            Callers callers,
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
        calls = new ExtenderCalls(this::pending, callers::consulted);
        placer = new Placer(this::policyOf, forecast, calls, clock);
        vainPreemptions = new VainPreemptions(
                (pod, node) ->
                        Optional.ofNullable(new NodeVerdicts(policyOf(pod).orElse(null), measured())
                                .forRequests(pod.requests())
                                .rejection(node)),
                choice::of);
    }

    /** The stored policies, keyed by {@code namespace/name}. */
    public Watch<PlacementPolicy> policies() {
        return policies.get();
    }

    /** The policy as it applies, which is less than is stored where it is over a limit. */
    public Optional<PlacementPolicy> policy(TasPolicyId id) {
        return policies().get(id.toString()).map(allotment::apply);
    }

    /** The policy that the pod's label or {@code --default-policy} names, which may not exist. */
    public Optional<TasPolicyId> policyIdOf(PodInfo pod) {
        return choice.of(pod);
    }

    public Optional<PlacementPolicy> policyOf(PodInfo pod) {
        return policyIdOf(pod).flatMap(this::policy);
    }

    /** The readings as measured, which labels, taints and status follow. */
    public Readings measured() {
        return forecast.measured(clock.instant());
    }

    /** The readings plus the pods bound since, which the extender follows. */
    public Readings expected() {
        return forecast.expected(clock.instant());
    }

    /** What the extender would say now for a pod under that policy. */
    public NodeVerdicts verdicts(Optional<PlacementPolicy> policy) {
        return new NodeVerdicts(policy.orElse(null), expected());
    }

    /** The last pass's labels and taints, with their reasons. */
    public Marking marking() {
        return marking;
    }

    /** Of a policy as {@link #policy} gives it. */
    public TasPolicy.Status status(PlacementPolicy policy) {
        return statuses(measured(), marking).of(policy);
    }

    PolicyStatus statuses(Readings readings, Marking decided) {
        return new PolicyStatus(
                readings, decided, nodeWriter.failures(decided.changes()), vainPreemptions.byPolicy(readings.now()));
    }

    /**
     * Checks a TASPolicy that need not be stored. Its {@link PlacementPolicy#metrics} must be wanted from telemetry before a
     * preview.
     */
    public PlacementPolicy read(ObjectNode object) {
        PlacementPolicy policy = PolicyReader.read(object, registry, settings.namespace());
        // Applying it would keep its stored namesake's age, on which its labels and its share of the limits depend.
        policy.object()
                .withObject("/metadata")
                .put(
                        "creationTimestamp",
                        policies()
                                .get(policy.id().toString())
                                .map(stored -> stored.object()
                                        .at("/metadata/creationTimestamp")
                                        .asText())
                                .orElse(null));
        return policy;
    }

    /** The next pass, were this policy stored in place of its namesake. It changes nothing. */
    public Preview preview(PlacementPolicy policy) {
        List<PlacementPolicy> all = Stream.concat(
                        policies().values().stream()
                                .filter(stored -> !stored.id().equals(policy.id())),
                        Stream.of(policy))
                .toList();
        Readings readings = measured();
        Allotment allotted = new Allotment(all, settings.namespace());
        Marking trial =
                decide(registry.copy(), all.stream().map(allotted::apply).toList(), allotted, readings);
        PlacementPolicy applied = allotted.apply(policy);
        return new Preview(
                applied, statuses(readings, trial).of(applied), verdicts(Optional.of(applied)), trial.plan());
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
        cluster.nodes().start().listen(forecast::nodeChanged);
        cluster.pods().start().listen((before, after) -> {
            Instant now = clock.instant();
            // In this order, so that no answer in between misses a pod whose guess has just given way to its binding.
            forecast.podChanged(before, after, now.minus(settings.maxMetricAge()));
            calls.podChanged(before, after, now);
            vainPreemptions.podChanged(before, after, now);
        });
    }

    /** Shares the limits out anew, and gives the stored policies as they apply, the oldest first. */
    List<PlacementPolicy> allot() {
        List<PlacementPolicy> stored = List.copyOf(policies().values());
        Allotment next = new Allotment(stored, settings.namespace());
        allotment = next;
        return stored.stream()
                .sorted(PlacementPolicy.OLDEST_FIRST)
                .map(next::apply)
                .toList();
    }

    /** Runs the registry over these readings and remembers the result. */
    Marking enforce(Collection<PlacementPolicy> applied, Set<String> metrics, Readings readings) {
        forecast.tidy(metrics, oldestReading());
        Marking next = decide(registry, applied, allotment, readings);
        marking = next;
        return next;
    }

    NodeWriter nodeWriter() {
        return nodeWriter;
    }

    VainPreemptions vainPreemptions() {
        return vainPreemptions;
    }

    private Marking decide(
            StrategyRegistry strategies, Collection<PlacementPolicy> applied, Allotment allotted, Readings readings) {
        strategies.follow(applied);
        return Marker.decide(
                strategies.enforce(readings, allotted::mayMark),
                readings,
                cluster.nodes()::get,
                marking,
                options.maxTaintedPercent());
    }

    /** Without the right to read pods a caller's word must do. It then misleads only that caller. */
    private boolean pending(PodInfo claimed) {
        return !cluster.pods().loaded()
                || cluster.pods()
                        .get(claimed.ref().key())
                        .filter(pod -> pod.uid().equals(claimed.uid())
                                && pod.nodeName().isEmpty())
                        .isPresent();
    }

    private Instant oldestReading() {
        return clock.instant().minus(settings.maxMetricAge());
    }
}
