package dev.plimsoll.rebalance;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.cluster.NodeInfo;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.Size;
import dev.plimsoll.cluster.YamlText;
import dev.plimsoll.placement.Deschedule;
import dev.plimsoll.placement.DontSchedule;
import dev.plimsoll.placement.Operator;
import dev.plimsoll.placement.Policy;
import dev.plimsoll.placement.PolicyId;
import dev.plimsoll.placement.Readings;
import dev.plimsoll.placement.Rule;
import dev.plimsoll.placement.Strategy;
import dev.plimsoll.telemetry.Metric;
import dev.plimsoll.telemetry.PodEffect;
import dev.plimsoll.telemetry.Reading;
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
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A small cluster in memory, with a clock that moves only when told to. Nodes have 10 CPUs; above 80 % is hot. */
final class Scene implements Round.Evictor {
    static final String NAME = "r";
    static final Duration STEP = Duration.ofSeconds(30);
    private static final PolicyId POLICY = new PolicyId("default", "cool");
    private static final Ledger LEDGER = new Ledger(Duration.ofMinutes(30));

    final Map<String, NodeInfo> nodes = new TreeMap<>();
    final Map<String, PodInfo> pods = new TreeMap<>();
    final Map<String, Double> load = new HashMap<>();
    final Map<String, Size> uses = new HashMap<>();
    final Set<String> denied = new HashSet<>();
    Instant now = Instant.parse("2026-01-01T00:00:00Z");
    PodEffect effect = PodEffect.CPU_REQUESTS;
    Operator operator = Operator.GREATER_THAN;
    String spec = "hotFor: 1m";
    String problem = "";
    boolean dated = true;
    boolean frozen;
    boolean braked;
    boolean extender = true;

    private final List<String> evicted = new ArrayList<>();
    private final Map<String, Size> measured = new HashMap<>();
    private Instant takenAt = now;
    private Heat heat = Heat.NONE;
    private List<Move> moves = List.of();
    private Judge judge;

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

    Scene podOf(String replicaSet, String name, String cpu, String patch) {
        ObjectNode pod = TestPod.pod(name)
                .on("hot")
                .requests(cpu, "0")
                .ownedBy("ReplicaSet", replicaSet)
                .get();
        pod.withObject("/metadata").put("uid", name + now).put("creationTimestamp", now.toString());
        pod.set("status", YamlText.parse("{phase: Running, conditions: [{type: Ready, status: 'True'}]}", "status"));
        try {
            pods.put(name, PodInfo.of((JsonNode)
                    Json.MAPPER.readerForUpdating(pod).readValue(YamlText.parse("{" + patch + "}", "patch"))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return this;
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
        evicted.clear();
        for (int i = 0; i < count; i++) {
            now = now.plus(STEP);
            takenAt = frozen ? takenAt : now;
            decide();
            new Round(judge, NAME, this).run();
            heat = judge.standing(NAME).heat();
            moves = judge.standing(NAME).moves();
        }
        return List.copyOf(evicted);
    }

    /** As a new process would find things: with the stored status, and nothing else remembered. */
    void restart() {
        ObjectNode object = rebalancer();
        object.set("status", Json.tree(status()));
        moves = Config.of(object).moves();
        heat = Heat.NONE;
    }

    Reason reason(String pod) {
        return judge.verdict(pods.get(pod)).reason();
    }

    Rebalancer.Status status() {
        return Report.of(judge, NAME);
    }

    private ObjectNode rebalancer() {
        return (ObjectNode) YamlText.parse(
                "{metadata: {name: r}, spec: {policy: {namespace: default, name: cool}, " + spec + "}}", "spec");
    }

    private void decide() {
        Map<String, Reading> values =
                Map.copyOf(Maps.transformValues(load, value -> new Reading(BigDecimal.valueOf(value), takenAt, dated)));
        Metric metric = new Metric(
                "load", "test", Metric.Phase.KNOWN, values, Duration.ofMinutes(3), effect, problem, List.of());
        Readings readings = Readings.of(nodes.values(), name -> metric, now);
        List<Rule> rules = List.of(new Rule("load", operator, 80));
        Policy policy = new Policy(
                Json.object(),
                POLICY,
                Stream.of(new Deschedule(), new DontSchedule())
                        .map(type -> new Strategy(type, POLICY, rules, false, Duration.ZERO, false))
                        .toList(),
                false,
                List.of());
        Snapshot snapshot = new Snapshot(
                nodes,
                pods.values(),
                Multimaps.index(pods.values(), PodInfo::nodeName)::get,
                new Workloads(pods.values()),
                readings,
                readings,
                braked ? Optional.of(Verdict.of(Reason.BRAKE_ON)) : Optional.empty(),
                pod -> pod.labels().containsKey("other") ? Optional.empty() : Optional.of(POLICY),
                pod -> extender,
                pod -> Optional.ofNullable(measured.get(pod.name())),
                pod -> Optional.empty());
        Standing standing = new Standing(Config.of(rebalancer()), Optional.of(policy), heat, moves);
        judge = new Judge(
                snapshot,
                List.of(standing.advance(snapshot, LEDGER)),
                new Judge.Limits(LEDGER, 50, Duration.ofSeconds(5)));
    }

    @Override
    public void measure(List<PodInfo> candidates) {
        measured.putAll(uses);
    }

    @Override
    public Optional<Instant> evict(PodInfo pod, String why) {
        if (denied.contains(pod.name())) {
            return Optional.empty();
        }
        evicted.add(pod.name());
        return Optional.of(now);
    }

    @Override
    public boolean stopped() {
        return false;
    }
}
