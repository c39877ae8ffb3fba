package dev.plimsoll.feature.placement;

import static dev.plimsoll.testing.MergePatch.merge;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.placement.labels.LabelConfig;
import dev.plimsoll.decide.placement.labels.LabelState;
import dev.plimsoll.decide.placement.policy.AppliedPolicies;
import dev.plimsoll.decide.placement.policy.PolicyReader;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.SharedMap;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.testing.TestNode;
import dev.plimsoll.testing.TestPolicy;
import dev.plimsoll.testing.TestReadings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Runs passes over a snapshot, and stands in for the API server that takes their patches. */
final class LabelLoop {
    final StrategyRegistry registry = new StrategyRegistry();
    final Map<TasPolicyId, PlacementPolicy> policies = new TreeMap<>();
    ClusterSnapshot cluster;
    Decision<LabelState> decision = new Decision<>(List.of(), LabelState.NONE, List.of());
    Predicate<Step.Patch> refuses = patch -> false;
    private final NodeWriter writer = new NodeWriter();

    LabelLoop(String... names) {
        cluster = TestReadings.nodes(names);
    }

    void add(TestNode node) {
        cluster = cluster.with(NodeInfo.of(node.get()));
    }

    void read(String metric, String... values) {
        cluster = TestReadings.reading(cluster, metric, PodEffect.NONE, values);
    }

    void elapse(long seconds) {
        cluster = cluster.at(cluster.now().plusSeconds(seconds));
    }

    /** Stores it, as created now. */
    PlacementPolicy policy(String metadata, String strategies) {
        ObjectNode object = TestPolicy.object(metadata, strategies);
        object.withObject("/metadata").put("creationTimestamp", cluster.now().toString());
        PlacementPolicy policy = PolicyReader.read(object, registry.types(), "plimsoll-system");
        policies.put(policy.id(), policy);
        return policy;
    }

    NodeInfo info(String node) {
        return cluster.node(node).orElseThrow();
    }

    /** Without the labels that every node has. */
    Map<String, String> labels(String node) {
        return Maps.filterKeys(info(node).labels(), key -> !key.contains("kubernetes.io/"));
    }

    /** As the last pass left it. */
    TasPolicy.Status status(PlacementPolicy policy) {
        return new PolicyStatus(Readings.of(cluster), decision.state(), writer.failures(decision.actions()), Map.of())
                .of(applied().apply(policy), Json.object());
    }

    private AppliedPolicies applied() {
        return new AppliedPolicies(policies.values(), "plimsoll-system");
    }

    LabelConfig config() {
        return new LabelConfig(applied(), Readings.of(cluster), 100.0 / 3);
    }

    /** Gives the patches that were sent. */
    Plan pass() {
        decision = registry.enforce(cluster, config(), decision.state());
        List<Plan> sent = new ArrayList<>();
        writer.write(
                decision.actions(),
                plan -> {
                    sent.add(plan);
                    return plan.steps().stream()
                            .map(step -> answer((Step.Patch) step))
                            .toList();
                },
                cluster.now());
        return Plan.concat(sent);
    }

    private Outcome answer(Step.Patch step) {
        if (refuses.test(step)) {
            return new Outcome(
                    step,
                    Outcome.Result.FAILED,
                    Json.object(),
                    new ApiException(422, "denied", Json.object(), Duration.ZERO));
        }
        ObjectNode node = patched(cluster, step);
        cluster = cluster.with(NodeInfo.of(node));
        return new Outcome(step, Outcome.Result.DONE, node, null);
    }

    static ObjectNode patched(ClusterSnapshot cluster, Step.Patch step) {
        NodeInfo before = cluster.node(step.target().name()).orElseThrow();
        ObjectNode node = TestNode.node(before.name()).get();
        node.withObject("/metadata").set("labels", Json.tree(before.labels()));
        node.withObject("/metadata").set("annotations", Json.tree(before.annotations()));
        node.withObject("/spec").set("taints", Json.MAPPER.valueToTree(before.taints()));
        merge(node, step.patch());
        return node;
    }

    /** Forgets all but the cluster's objects. */
    void restart() {
        decision = new Decision<>(List.of(), LabelState.NONE, List.of());
        cluster = cluster.withMetrics(SharedMap.empty());
    }
}
