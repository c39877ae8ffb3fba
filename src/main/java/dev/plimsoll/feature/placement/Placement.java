package dev.plimsoll.feature.placement;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.PolicyChoice;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.placement.labels.LabelConfig;
import dev.plimsoll.decide.placement.labels.LabelState;
import dev.plimsoll.decide.placement.policy.AppliedPolicies;
import dev.plimsoll.decide.placement.policy.PolicyReader;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Plan;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Placement's live state, for the extender, the controller and other features. No method does I/O. */
@ApplicationScoped
public class Placement {
    /** What applying a policy would do: its status, the nodes it would reject, and the writes to nodes. */
    public record Preview(TasPolicy.Status status, NodeVerdicts verdicts, Plan plan) {}

    private final ClusterState cluster;
    private final StrategyRegistry registry;
    private final Settings settings;
    private final PlacementOptions options;
    private final Clock clock;
    private final PolicyChoice choice;
    private final Watch<Parsed<PlacementPolicy>> policies;
    private final ReadingsCache cache;
    private final Placer placer;
    private final ExtenderCalls calls;
    private final VainPreemptions vainPreemptions;
    private final NodeWriter nodeWriter = new NodeWriter();
    private volatile AppliedPolicies applied = new AppliedPolicies(List.of(), "");
    private volatile Decision<LabelState> decided = new Decision<>(List.of(), LabelState.NONE, List.of());

    Placement(
            ClusterState cluster,
            Watches watches,
            StrategyRegistry registry,
            Callers callers,
            Settings settings,
            PlacementOptions options,
            Clock clock) {
        this.cluster = cluster;
        this.registry = registry;
        this.settings = settings;
        this.options = options;
        this.clock = clock;
        choice = new PolicyChoice(options.defaultPolicy(), settings.namespace());
        policies = watches.prepare(
                TasPolicy.TYPE, Watches.Scope.ALL, object -> parse(object, registry, settings.namespace()));
        cache = new ReadingsCache(() -> cluster.snapshot().nodes().values(), options.podWarmup());
        calls = new ExtenderCalls(this::pending, callers::consulted);
        placer = new Placer(this::policyOf, cluster::snapshot, cache, calls);
        vainPreemptions = new VainPreemptions(this::rejection, choice::of);
    }

    static Parsed<PlacementPolicy> parse(ObjectNode object, StrategyRegistry registry, String ownNamespace) {
        // A tenant could make them any size.
        object.withObject("/metadata").remove("finalizers");
        return Parsed.of(TasPolicy.TYPE, object, whole -> PolicyReader.read(whole, registry.types(), ownNamespace));
    }

    /** The stored policies, keyed by {@code namespace/name}. */
    public Watch<Parsed<PlacementPolicy>> policies() {
        return policies;
    }

    /** The policy as it applies, which is less than is stored where it is over a limit. */
    public Optional<PlacementPolicy> policy(TasPolicyId id) {
        return policies.get(id.toString()).flatMap(Parsed::spec).map(applied::apply);
    }

    /** Every policy as it applies, by name. */
    public List<PlacementPolicy> applied() {
        return specs(policies.values())
                .map(applied::apply)
                .sorted(Comparator.comparing(PlacementPolicy::id))
                .toList();
    }

    /** The policy that the pod's label or {@code --default-policy} names, which may not exist. */
    public Optional<TasPolicyId> policyIdOf(PodInfo pod) {
        return choice.of(pod);
    }

    public Optional<PlacementPolicy> policyOf(PodInfo pod) {
        return policyIdOf(pod).flatMap(this::policy);
    }

    /** The readings as measured, which labels, taints and status follow. */
    public Readings measured(ClusterSnapshot snapshot) {
        return cache.measured(snapshot);
    }

    /** The readings plus the pods bound since, which the extender follows. */
    public Readings expected(ClusterSnapshot snapshot) {
        return cache.expected(snapshot, List.of(), List.of());
    }

    /** What the extender would say now for a pod under that policy. */
    public NodeVerdicts verdicts(ClusterSnapshot snapshot, Optional<PlacementPolicy> policy) {
        return new NodeVerdicts(policy.orElse(null), expected(snapshot));
    }

    /** The last pass's labels and taints, with their reasons. */
    public LabelState labels() {
        return decided.state();
    }

    /** The writes to nodes that the last pass asked for. */
    public Plan due() {
        return plan(decided);
    }

    /** Of a policy as {@link #policy} gives it. */
    public TasPolicy.Status status(ClusterSnapshot snapshot, PlacementPolicy policy) {
        return statuses(measured(snapshot), decided).of(policy, Json.object());
    }

    PolicyStatus statuses(Readings readings, Decision<LabelState> decision) {
        return new PolicyStatus(
                readings,
                decision.state(),
                nodeWriter.failures(decision.actions()),
                vainPreemptions.byPolicy(readings.now()));
    }

    /** Checks a TASPolicy that need not be stored. Its metrics must be wanted from telemetry before a preview. */
    public PlacementPolicy read(ObjectNode object) {
        // Applying it would keep its stored namesake's age, on which its labels and its share of the limits depend.
        Optional<Instant> createdAt =
                policies.get(TasPolicy.TYPE.of(object).key()).map(Parsed::createdAt);
        object.withObject("/metadata")
                .put("creationTimestamp", createdAt.map(Instant::toString).orElse(null));
        return PolicyReader.read(object, registry.types(), settings.namespace());
    }

    /** The next pass, were this policy stored in place of its namesake. It changes nothing. */
    public Preview preview(ClusterSnapshot snapshot, PlacementPolicy policy) {
        Stream<PlacementPolicy> others =
                specs(policies.values()).filter(stored -> !stored.id().equals(policy.id()));
        AppliedPolicies all =
                new AppliedPolicies(Stream.concat(others, Stream.of(policy)).toList(), settings.namespace());
        Readings readings = measured(snapshot);
        Decision<LabelState> trial = decide(snapshot, all, readings);
        PlacementPolicy shown = all.apply(policy);
        TasPolicy.Status status = statuses(readings, trial).of(shown, Json.object());
        return new Preview(status, new NodeVerdicts(shown, expected(snapshot)), plan(trial));
    }

    public Placer placer() {
        return placer;
    }

    /** What is still to be loaded before the extender can answer for this pod. */
    public Optional<String> waitingFor(PodInfo pod) {
        return waitingForCaches()
                .or(() -> policyOf(pod).flatMap(policy -> loading(cluster.snapshot(), policy.schedulingMetrics())));
    }

    Optional<String> waitingForCaches() {
        if (!policies.loaded()) {
            return Optional.of("TASPolicies");
        }
        if (!cluster.nodes().loaded()) {
            return Optional.of("nodes");
        }
        // Without the right to read pods, placement still works, counting only the pods that it assumes.
        return cluster.pods().loaded() || cluster.pods().state() == Watch.State.FORBIDDEN
                ? Optional.empty()
                : Optional.of("pods");
    }

    static Optional<String> loading(ClusterSnapshot snapshot, Collection<String> metrics) {
        return metrics.stream()
                .filter(metric -> snapshot.metric(metric).phase() == Metric.Phase.LOADING)
                .findFirst()
                .map(metric -> "the first readings of " + metric);
    }

    void start() {
        policies.start();
        cluster.nodes().start().listen(cache::nodeChanged);
        cluster.pods().start().listen((before, after) -> {
            Instant now = clock.instant();
            // In this order, so that no answer in between misses a pod that was assumed and has just been bound.
            cache.podChanged(before, after, now.minus(settings.maxMetricAge()));
            calls.podChanged(before, after, now);
            vainPreemptions.podChanged(before, after, now);
        });
    }

    /** Shares the limits out anew among these policies, and gives them as they apply, the oldest first. */
    List<PlacementPolicy> applyLimits(Collection<Parsed<PlacementPolicy>> stored) {
        applied = new AppliedPolicies(specs(stored).toList(), settings.namespace());
        return applied.all();
    }

    /** Decides on labels and taints, and remembers the result for the next pass. */
    Decision<LabelState> enforce(ClusterSnapshot snapshot, Readings readings, Set<String> metricsInUse) {
        cache.tidy(metricsInUse, snapshot.now().minus(settings.maxMetricAge()));
        decided = decide(snapshot, applied, readings);
        return decided;
    }

    NodeWriter nodeWriter() {
        return nodeWriter;
    }

    VainPreemptions vainPreemptions() {
        return vainPreemptions;
    }

    private Decision<LabelState> decide(ClusterSnapshot snapshot, AppliedPolicies all, Readings readings) {
        return registry.enforce(snapshot, new LabelConfig(all, readings, options.maxTaintedPercent()), labels());
    }

    private Optional<String> rejection(PodInfo pod, String node) {
        NodeVerdicts verdicts = new NodeVerdicts(policyOf(pod).orElse(null), measured(cluster.snapshot()));
        return Optional.ofNullable(verdicts.forRequests(pod.requests()).rejection(node));
    }

    /** Without the right to read pods a caller's word must do. It then misleads only that caller. */
    private boolean pending(PodInfo claimed) {
        PodInfo pod = cluster.snapshot().pods().get(claimed.ref().key());
        return !cluster.pods().loaded()
                || (pod != null
                        && pod.uid().equals(claimed.uid())
                        && pod.nodeName().isEmpty());
    }

    private static Stream<PlacementPolicy> specs(Collection<Parsed<PlacementPolicy>> stored) {
        return stored.stream().flatMap(policy -> policy.spec().stream());
    }

    private static Plan plan(Decision<?> decision) {
        return new Plan(
                NodePatch.of(decision.actions()).stream().map(NodePatch::step).toList());
    }
}
