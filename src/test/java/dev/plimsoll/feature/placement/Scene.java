package dev.plimsoll.feature.placement;

import static dev.plimsoll.testing.MergePatch.merge;
import static dev.plimsoll.testing.TestNode.node;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.decide.placement.Deschedule;
import dev.plimsoll.decide.placement.DontSchedule;
import dev.plimsoll.decide.placement.Labeling;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.ScheduleOnMetric;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Quantities;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.testing.TestNode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A small cluster in memory with a hand-moved clock, on which passes run and their patches land. */
final class Scene {
    static final Duration MAX_AGE = Duration.ofMinutes(3);

    final StrategyRegistry registry =
            new StrategyRegistry(List.of(new DontSchedule(), new Deschedule(), new Labeling(), new ScheduleOnMetric()));
    final Map<TasPolicyId, PlacementPolicy> policies = new TreeMap<>();
    Instant now = Instant.parse("2030-01-01T00:00:00Z");
    Marking marking = Marking.NONE;
    /** Which patches the API server refuses. */
    Predicate<Step.Patch> refuses = patch -> false;

    private final NodeWriter writer = new NodeWriter();
    private Allotment allotment = Allotment.NONE;

    private final Map<String, ObjectNode> nodes = new TreeMap<>();
    private final Map<String, Metric> metrics = new HashMap<>();

    Scene(String... names) {
        Stream.of(names).forEach(name -> add(node(name)));
    }

    void add(TestNode node) {
        nodes.put(node.get().at("/metadata/name").asText(), node.get());
    }

    /** {@code metadata} and {@code strategies} are the insides of YAML flow mappings. */
    PlacementPolicy policy(String metadata, String strategies) {
        String yaml =
                "{apiVersion: telemetry.intel.com/v1alpha1, kind: TASPolicy, metadata: {%s}, spec: {strategies: {%s}}}"
                        .formatted(
                                metadata.contains("namespace:") ? metadata : metadata + ", namespace: default",
                                strategies);
        ObjectNode object = Manifests.parse(yaml, "policy").get(0).object();
        object.withObject("/metadata").put("creationTimestamp", now.toString());
        PlacementPolicy policy = PolicyReader.read(object, registry, "plimsoll-system");
        policies.put(policy.id(), policy);
        return policy;
    }

    static String above(String metric, long target, String... labels) {
        return rule(metric, "GreaterThan", target, labels);
    }

    static String rule(String metric, String operator, long target, String... labels) {
        return "{metricname: %s, operator: %s, target: %d, labels: %s}"
                .formatted(metric, operator, target, Json.MAPPER.valueToTree(labels));
    }

    static String strategy(String type, String... rules) {
        return type + ": {rules: [" + String.join(", ", rules) + "]}";
    }

    /** One quantity for each node in name order; an empty one for none. */
    void read(String metric, String... values) {
        read(metric, PodEffect.NONE, values);
    }

    void read(String metric, PodEffect effect, String... values) {
        Map<String, Reading> readings = new HashMap<>();
        List<String> names = names();
        for (int i = 0; i < values.length; i++) {
            String name = names.get(i);
            Quantities.parse(values[i]).ifPresent(value -> readings.put(name, new Reading(value, now, true)));
        }
        metrics.put(metric, Metric.of(metric, readings, MAX_AGE, effect));
    }

    Metric metric(String name) {
        return metrics.getOrDefault(
                name, new Metric(name, "test", Metric.Phase.SILENT, Map.of(), MAX_AGE, PodEffect.NONE, "", List.of()));
    }

    List<String> names() {
        return List.copyOf(nodes.keySet());
    }

    List<NodeInfo> nodes() {
        return nodes.values().stream().map(NodeInfo::of).toList();
    }

    NodeInfo info(String node) {
        return NodeInfo.of(nodes.get(node));
    }

    /** Without the labels that every node has. */
    Map<String, String> labels(String node) {
        return Maps.filterKeys(info(node).labels(), key -> !key.contains("kubernetes.io/"));
    }

    Readings readings() {
        return Readings.of(nodes(), this::metric, now);
    }

    NodeVerdicts verdicts(PlacementPolicy policy) {
        return new NodeVerdicts(policy, readings());
    }

    /** As the last pass left it. */
    TasPolicy.Status status(PlacementPolicy policy) {
        return new PolicyStatus(readings(), marking, writer.failures(marking.changes()), Map.of())
                .of(allotment.apply(policy));
    }

    /** Gives the patches that were sent. */
    Plan pass() {
        allotment = new Allotment(policies.values(), "plimsoll-system");
        registry.follow(policies.values().stream().map(allotment::apply).toList());
        return enforce();
    }

    Plan enforce() {
        Readings readings = readings();
        marking = Marker.decide(
                registry.enforce(readings, allotment::mayMark),
                readings,
                name -> Optional.of(info(name)),
                marking,
                100.0 / 3);
        List<Plan> sent = new ArrayList<>();
        writer.write(
                marking.changes(),
                plan -> {
                    sent.add(plan);
                    return plan.steps().stream().map(this::answer).toList();
                },
                now);
        return Plan.concat(sent);
    }

    private Outcome answer(Step step) {
        if (refuses.test((Step.Patch) step)) {
            return new Outcome(
                    step,
                    Outcome.Result.FAILED,
                    Json.object(),
                    new ApiException(422, "denied", Json.object(), Duration.ZERO));
        }
        land(Plan.of(step));
        return new Outcome(
                step, Outcome.Result.DONE, nodes.get(step.target().name()).deepCopy(), null);
    }

    Plan land(Plan plan) {
        plan.steps().forEach(step -> merge(nodes.get(step.target().name()), ((Step.Patch) step).patch()));
        return plan;
    }

    /** Forgets all but the cluster's objects. */
    void restart() {
        registry.types().forEach(type -> registry.register(registry.type(type).orElseThrow()));
        marking = Marking.NONE;
        metrics.clear();
    }
}
