package dev.plimsoll.decide.relief;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.plimsoll.api.Operator;
import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.Evict;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.eviction.EvictionGate;
import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.decide.eviction.EvictionReason;
import dev.plimsoll.decide.eviction.EvictionVerdict;
import dev.plimsoll.decide.eviction.MoveTracker;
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
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodReading;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.text.Json;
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
import java.util.function.UnaryOperator;

/**
 * Decides pass after pass, and applies the actions to its snapshot. Nodes have 10 CPUs and 10Gi; above 80 % is hot. It
 * starts with one hot node, {@code hot}, and two cool ones, {@code a} and {@code b}.
 */
final class ReliefLoop {
    static final Duration STEP = Duration.ofSeconds(30);
    static final MoveTracker TRACKER = new MoveTracker(Duration.ofMinutes(30));

    ClusterSnapshot cluster = ClusterSnapshot.empty(Instant.parse("2026-01-01T00:00:00Z"));
    EvictionHistory history = EvictionHistory.EMPTY;

    // The next readings.
    final Map<String, Double> load = new HashMap<>();
    PodEffect effect = PodEffect.CPU_REQUESTS;
    String problem = "";
    boolean dated = true;
    boolean frozen;

    // The next config. Memory relief acts in place of the Rebalancer.
    MemoryRelief memoryRelief;
    Operator operator = Operator.GREATER_THAN;
    Duration hotFor = Duration.ofMinutes(1);
    int maxPerMinute = 10;
    boolean braked;
    boolean extender = true;
    final Set<String> denied = new HashSet<>();
    final Set<String> guarded = new HashSet<>();

    boolean secondReplicas = true;
    boolean planOnly;

    private final Map<String, ObjectNode> podObjects = new HashMap<>();
    private Instant takenAt = cluster.now();
    private ReliefState state = ReliefState.EMPTY;

    ReliefLoop() {
        node("hot", 95, node -> node);
        node("a", 10, node -> node);
        node("b", 10, node -> node);
    }

    void node(String name, double percent, UnaryOperator<TestNode> change) {
        cluster = cluster.with(
                NodeInfo.of(change.apply(TestNode.node(name, "10", "10Gi")).get()));
        load.put(name, percent);
    }

    /** A node that advertises twice its memory. */
    void inflated(String name, double percent, boolean tainted) {
        node(
                name,
                percent,
                node -> (tainted ? node.taint(NodeTaint.LOW_MEMORY.key(), "NoSchedule") : node)
                        .annotation("katalyst.kubewharf.io/original_allocatable_memory", "10Gi")
                        .annotation("katalyst.kubewharf.io/overcommit_allocatable_memory", "20Gi")
                        .edit(object -> object.withObject("/status/allocatable").put("memory", "20Gi")));
    }

    ReliefLoop pod(String name, String cpu) {
        return pod(name, cpu, "");
    }

    /** A Ready pod on the hot node, of the workload that its name starts with. The patch is merged into it. */
    ReliefLoop pod(String name, String cpu, String patch) {
        return podOf(name.replaceAll("-.*", ""), name, cpu, patch);
    }

    /** A workload's first pod gets a second replica far away, unless {@link #secondReplicas} is off. */
    ReliefLoop podOf(String replicaSet, String name, String cpu, String patch) {
        ObjectNode pod = TestPod.pod(name)
                .on("hot")
                .requests(cpu, "0")
                .ownedBy("ReplicaSet", replicaSet)
                .get();
        pod.withObject("/metadata")
                .put("uid", name)
                .put("creationTimestamp", cluster.now().toString());
        pod.set("status", YamlText.parse("{phase: Running, conditions: [{type: Ready, status: 'True'}]}", "status"));
        put(name, pod, patch);
        String far = "far-" + replicaSet;
        if (secondReplicas && !podObjects.containsKey(far)) {
            put(far, pod.deepCopy(), "metadata: {name: %1$s, uid: %1$s}, spec: {nodeName: far}".formatted(far));
        }
        return uses(name, null);
    }

    private void put(String name, ObjectNode pod, String patch) {
        try {
            podObjects.put(
                    name, Json.MAPPER.readerForUpdating(pod).readValue(YamlText.parse("{" + patch + "}", "patch")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        cluster = cluster.with(pod(name));
    }

    PodInfo pod(String name) {
        return PodInfo.of(podObjects.get(name));
    }

    ReliefLoop uses(String pod, Size usage) {
        PodReading reading = new PodReading(Optional.ofNullable(usage), cluster.now());
        cluster = cluster.withPodReadings(cluster.podReadings().with(pod, reading));
        return this;
    }

    void delete(String pod) {
        cluster = cluster.without(pod(pod));
    }

    void replace(String old, String name, String node) {
        delete(old);
        skip(Duration.ofSeconds(1));
        pod(name, "1", "spec: {nodeName: " + node + "}");
    }

    void skip(Duration time) {
        cluster = cluster.at(cluster.now().plus(time));
    }

    /** As a new process would find things: with the stored history, and nothing else remembered. */
    void restart() {
        state = ReliefState.EMPTY;
    }

    /** That many passes, a step apart, each with new readings unless they are frozen. Gives what they evicted. */
    List<String> passes(int count) {
        return passes(count, STEP);
    }

    List<String> passes(int count, Duration step) {
        List<String> evicted = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            skip(step);
            read();
            Decision<ReliefState> decision = decide();
            for (Action action : planOnly ? List.<Action>of() : decision.actions()) {
                if (action instanceof Evict eviction) {
                    String name = eviction.pod().name();
                    evicted.add(name);
                    history = history.with(eviction.move(cluster.now()));
                    put(name, podObjects.get(name), "metadata: {deletionTimestamp: '" + cluster.now() + "'}");
                } else if (action instanceof SetTaint taint) {
                    inflated(taint.node().name(), load.get(taint.node().name()), taint.present());
                }
            }
        }
        return evicted;
    }

    Decision<ReliefState> decide() {
        Decision<ReliefState> decision = new ReliefDecider().decide(cluster, config(), stored());
        state = decision.state();
        history = state.histories().get(name());
        return decision;
    }

    EvictionVerdict verdict(String pod) {
        return verdict(pod(pod));
    }

    EvictionVerdict verdict(PodInfo pod) {
        return relief().verdict(pod);
    }

    Relief relief() {
        return Relief.all(cluster, config(), stored()).get(0);
    }

    EvictionReason reason(String pod) {
        return verdict(pod).reason();
    }

    ReliefReport report() {
        return state.reports().get(name());
    }

    private String name() {
        return memoryRelief == null ? "r" : MemoryRelief.NAME;
    }

    private String metric() {
        return memoryRelief == null ? "load" : Metric.MEMORY_PERCENT;
    }

    private ReliefState stored() {
        return state.withHistories(Map.of(name(), history));
    }

    private void read() {
        takenAt = frozen ? takenAt : cluster.now();
        Map<String, Reading> values =
                Map.copyOf(Maps.transformValues(load, value -> new Reading(BigDecimal.valueOf(value), takenAt, dated)));
        cluster = cluster.with(new Metric(
                metric(),
                "test",
                Metric.Phase.KNOWN,
                values,
                Duration.ofMinutes(3),
                effect,
                problem,
                List.of(),
                List.of()));
    }

    private ReliefConfig config() {
        List<Rule> rules = List.of(new Rule(metric(), operator, 80));
        ReliefRules rebalancer = new ReliefRules(
                name(),
                "uid",
                new Threshold(rules, false),
                Optional.empty(),
                hotFor,
                maxPerMinute,
                50,
                node -> true,
                pod -> !pod.labels().containsKey("other"),
                false);
        TasPolicyId id = new TasPolicyId("default", "cool");
        Strategy dontSchedule = new Strategy(new DontSchedule(), id, rules, false, Duration.ZERO, false);
        PlacementPolicy policy = new PlacementPolicy(id, Instant.EPOCH, List.of(dontSchedule), false, List.of(), false);
        return new ReliefConfig(
                memoryRelief == null ? List.of(rebalancer) : List.of(),
                Optional.ofNullable(memoryRelief),
                new EvictionGate(
                        braked ? EvictionReason.BRAKE_ON.stop() : Optional.empty(),
                        pod -> guarded.contains(pod.name()),
                        pod -> denied.contains(pod.name()) ? EvictionReason.DENIED.stop() : Optional.empty()),
                TRACKER,
                Readings.of(cluster),
                pod -> Optional.of(policy).filter(found -> extender && memoryRelief == null),
                Duration.ofSeconds(5));
    }
}
