package dev.plimsoll.feature.rebalance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.plimsoll.api.Operator;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decide.placement.Deschedule;
import dev.plimsoll.decide.placement.DontSchedule;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.Rule;
import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.testing.TestNode;
import dev.plimsoll.testing.TestPod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A small cluster in memory, with a clock that moves only when told to. Nodes have 10 CPUs and 10Gi; above 80 % is hot.
 * As in a cluster, each pass knows of earlier evictions only through the stored status.
 */
final class Scene implements Evictor, PodFacts {
    static final Duration STEP = Duration.ofSeconds(30);
    static final MoveTracker TRACKER = new MoveTracker(Duration.ofMinutes(30));
    private static final TasPolicyId POLICY = new TasPolicyId("default", "cool");

    final Map<String, NodeInfo> nodes = new TreeMap<>();
    final Map<String, PodInfo> pods = new TreeMap<>();
    final Map<String, Double> load = new HashMap<>();
    final Map<String, Size> uses = new HashMap<>();
    final Set<String> denied = new HashSet<>();
    final Set<String> guarded = new HashSet<>();
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    PodEffect effect = PodEffect.CPU_REQUESTS;
    Operator operator = Operator.GREATER_THAN;
    String spec = "hotFor: 1m";
    String problem = "";
    ObjectNode stored = Json.object();
    /** Acts in place of the Rebalancer. */
    MemoryRelief memoryRelief;

    boolean dated = true;
    boolean frozen;
    boolean braked;
    boolean extender = true;
    boolean secondReplicas = true;
    boolean planOnly;
    boolean storeFails;
    /** The process dies after this many writes to status and evictions. */
    int crashAfter = Integer.MAX_VALUE;

    private final List<String> evicted = new ArrayList<>();
    private final Map<String, ObjectNode> objects = new HashMap<>();
    private Instant takenAt = now;
    private HotNodes hot = HotNodes.NONE;
    private Relief relief;

    private static final class Crash extends RuntimeException {}

    /** One hot node, {@code hot}, and two cool ones, {@code a} and {@code b}. */
    Scene() {
        node("hot", 95, node -> node);
        node("a", 10, node -> node);
        node("b", 10, node -> node);
    }

    void node(String name, double percent, UnaryOperator<TestNode> change) {
        nodes.put(
                name,
                NodeInfo.of(change.apply(TestNode.node(name, "10", "10Gi")).get()));
        load.put(name, percent);
    }

    /** A Ready pod on the hot node, of the workload that its name starts with. The patch is merged into it. */
    Scene pod(String name, String cpu, String patch) {
        return podOf(name.replaceAll("-.*", ""), name, cpu, patch);
    }

    /** A workload's first pod gets a second replica far away, unless {@link #secondReplicas} is off. */
    Scene podOf(String replicaSet, String name, String cpu, String patch) {
        ObjectNode pod = TestPod.pod(name)
                .on("hot")
                .requests(cpu, "0")
                .ownedBy("ReplicaSet", replicaSet)
                .get();
        pod.withObject("/metadata").put("uid", name + now).put("creationTimestamp", now.toString());
        pod.set("status", YamlText.parse("{phase: Running, conditions: [{type: Ready, status: 'True'}]}", "status"));
        put(name, pod, patch);
        String far = "far-" + replicaSet;
        if (secondReplicas && !pods.containsKey(far)) {
            put(far, pod.deepCopy(), "metadata: {name: %1$s, uid: %1$s}, spec: {nodeName: far}".formatted(far));
        }
        return this;
    }

    private void put(String name, ObjectNode pod, String patch) {
        try {
            objects.put(name, Json.MAPPER.readerForUpdating(pod).readValue(YamlText.parse("{" + patch + "}", "patch")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        pods.put(name, PodInfo.of(objects.get(name)));
    }

    Scene pod(String name, String cpu) {
        return pod(name, cpu, "");
    }

    void replace(String old, String name, String node) {
        pods.remove(old);
        now = now.plusSeconds(1);
        pod(name, "1", "spec: {nodeName: " + node + "}");
    }

    /** That many passes, a step apart, each with new readings unless they are frozen. Gives what they evicted. */
    List<String> passes(int count) {
        return passes(count, STEP);
    }

    List<String> passes(int count, Duration step) {
        evicted.clear();
        for (int i = 0; i < count; i++) {
            now = now.plus(step);
            takenAt = frozen ? takenAt : now;
            plan();
            hot = relief.hot();
            try {
                new ReliefRound(relief, new EvictionPath(relief.planner(), this)).run();
                stored = storeFails ? stored : Json.tree(status());
            } catch (Crash e) {
                crashAfter = Integer.MAX_VALUE;
                restart();
            }
            if (memoryRelief != null) {
                memoryRelief.taints(relief).steps().forEach(this::taint);
            }
        }
        return List.copyOf(evicted);
    }

    private void taint(Step step) {
        String name = step.target().name();
        JsonNode patch = ((Step.Patch) step).patch();
        inflated(name, load.getOrDefault(name, 0.0), node -> node.set("spec", patch.path("spec")));
    }

    /** A node that advertises twice its memory. */
    void inflated(String name, double percent, Consumer<ObjectNode> change) {
        node(
                name,
                percent,
                node -> node.annotation("katalyst.kubewharf.io/original_allocatable_memory", "10Gi")
                        .annotation("katalyst.kubewharf.io/overcommit_allocatable_memory", "20Gi")
                        .edit(object -> object.withObject("/status/allocatable").put("memory", "20Gi"))
                        .edit(change));
    }

    /** As a new process would find things: with the stored status, and nothing else remembered. */
    void restart() {
        hot = HotNodes.NONE;
    }

    EvictionVerdict verdict(String pod) {
        return relief.verdict(pods.get(pod));
    }

    EvictionReason reason(String pod) {
        return verdict(pod).reason();
    }

    Rebalancer.Status status() {
        return StatusReport.of(relief);
    }

    private void plan() {
        Map<String, Reading> values =
                Map.copyOf(Maps.transformValues(load, value -> new Reading(BigDecimal.valueOf(value), takenAt, dated)));
        Metric metric = new Metric(
                "load", "test", Metric.Phase.KNOWN, values, Duration.ofMinutes(3), effect, problem, List.of());
        ClusterSnapshot all = ClusterSnapshot.empty(now)
                .with(metric)
                .with(Metric.of(Metric.MEMORY_PERCENT, values, metric.maxAge(), effect));
        for (NodeInfo node : nodes.values()) {
            all = all.with(node);
        }
        for (PodInfo pod : pods.values()) {
            all = all.with(pod);
        }
        Readings readings = Readings.of(all);
        Snapshot snapshot = new Snapshot(
                all,
                nodes,
                List.copyOf(pods.values()),
                Multimaps.index(pods.values(), PodInfo::nodeName)::get,
                new Workloads(List.copyOf(pods.values())),
                readings,
                readings,
                braked ? EvictionReason.BRAKE_ON.stop() : Optional.empty(),
                this);
        ObjectNode object = (ObjectNode) YamlText.parse(
                "{metadata: {name: r}, spec: {policy: {namespace: default, name: cool}, " + spec + "}}", "spec");
        object.set("status", stored);
        ReliefRules rules = memoryRelief == null
                ? RebalancerConfig.of(object).rules(Optional.of(cool()), this, 50)
                : memoryRelief.rules(nodes);
        RebalancerState state = RebalancerState.of(rules, object, hot, snapshot, TRACKER);
        relief = Relief.of(snapshot, List.of(state), Duration.ofSeconds(5)).get(0);
    }

    private PlacementPolicy cool() {
        List<Rule> rules = List.of(new Rule("load", operator, 80));
        return new PlacementPolicy(
                POLICY,
                Instant.EPOCH,
                Stream.of(new Deschedule(), new DontSchedule())
                        .map(type -> new Strategy(type, POLICY, rules, false, Duration.ZERO, false))
                        .toList(),
                false,
                List.of(),
                false);
    }

    private void wrote() {
        if (--crashAfter == 0) {
            throw new Crash();
        }
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public boolean stopped() {
        return planOnly;
    }

    @Override
    public boolean dryRun(Requester requester, PodInfo pod) {
        return !denied.contains(pod.name());
    }

    @Override
    public boolean store(EvictionHistory history) {
        if (!storeFails) {
            stored = stored.deepCopy().setAll(Json.tree(history));
            wrote();
        }
        return !storeFails;
    }

    @Override
    public boolean evict(Requester requester, PodInfo pod, String why) {
        evicted.add(pod.name());
        put(pod.name(), objects.get(pod.name()), "metadata: {deletionTimestamp: '" + now + "'}");
        wrote();
        return true;
    }

    @Override
    public Optional<TasPolicyId> policyId(PodInfo pod) {
        return policy(pod).map(PlacementPolicy::id);
    }

    @Override
    public Optional<PlacementPolicy> policy(PodInfo pod) {
        return pod.labels().containsKey("other") || memoryRelief != null ? Optional.empty() : Optional.of(cool());
    }

    @Override
    public boolean schedulerCallsExtender(PodInfo pod) {
        return extender;
    }

    @Override
    public boolean usageAsked(PodInfo pod) {
        return true;
    }

    @Override
    public Optional<Size> usage(PodInfo pod) {
        return Optional.ofNullable(uses.get(pod.name()));
    }

    @Override
    public boolean guarded(PodInfo pod) {
        return guarded.contains(pod.name());
    }

    @Override
    public Optional<EvictionVerdict> refusal(PodInfo pod, Instant at) {
        return Optional.empty();
    }
}
