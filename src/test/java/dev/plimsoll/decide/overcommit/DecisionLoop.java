package dev.plimsoll.decide.overcommit;

import static dev.plimsoll.testing.MergePatch.merge;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.SetNodeSize;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.overcommit.load.RatioTiming;
import dev.plimsoll.decide.overcommit.size.NodeStatusRewrite;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.taint.TaintPatch;
import dev.plimsoll.testing.TestNode;
import dev.plimsoll.testing.TestPod;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Calls the decider on a snapshot and applies its actions to it, as the controller and the API server would. All nodes are
 * in one pool, and a method that names none means the node {@code n}.
 */
final class DecisionLoop {
    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    private static final RatioTiming TIMING = RatioTiming.of(Duration.ofSeconds(5), Duration.ofMinutes(3));

    ClusterSnapshot cluster = ClusterSnapshot.empty(START);
    Decision<OvercommitState> last = new Decision<>(List.of(), OvercommitState.EMPTY, List.of());
    Map<String, OvercommitConfig> configs = Map.of();
    Map<String, AgentReport> agents = Map.of();
    List<String> brake = List.of();
    boolean webhookUp = true;
    boolean policyInForce = true;
    boolean katalystWebhookUp;

    private final Map<String, ObjectNode> stored = new HashMap<>();

    static DecisionLoop ofOneNode(String cpu, String memory) {
        return new DecisionLoop().add("n", cpu, memory);
    }

    DecisionLoop add(String name, String cpu, String memory) {
        stored.put(
                name,
                TestNode.node(name, cpu, memory).label(SizeRecord.POOL, "pool").get());
        edit(name, node -> {
            node.putObject("spec");
            node.withObject("/metadata/labels").put(SmallNodeAffinity.HOSTNAME, name);
            node.withObject("/status/conditions/0").put("lastHeartbeatTime", START.toString());
        });
        return this;
    }

    DecisionLoop configure(String spec) {
        String yaml = "{apiVersion: v1, kind: Config, metadata: {name: c}, spec: {" + spec + "}}";
        configs = Map.of(
                "pool",
                OvercommitConfig.parse(Manifests.parse(yaml, "config").get(0).object(), BigDecimal.TEN));
        return this;
    }

    DecisionLoop ratio(String both) {
        return configure("resourceOvercommitRatio: {cpu: '%1$s', memory: '%1$s'}".formatted(both));
    }

    DecisionLoop deleteConfig() {
        configs = Map.of();
        return this;
    }

    DecisionLoop with(TestPod pod) {
        cluster = cluster.with(PodInfo.of(pod.get()));
        return this;
    }

    /** Replaces the one ordinary pod on the node. */
    DecisionLoop requests(String node, String cpu, String memory) {
        return with(TestPod.pod("on-" + node).on(node).requests(cpu, memory));
    }

    DecisionLoop requests(String cpu) {
        return requests("n", cpu, "0");
    }

    DecisionLoop after(long seconds) {
        cluster = cluster.at(cluster.now().plusSeconds(seconds));
        return this;
    }

    DecisionLoop uses(String node, double cpuPercent) {
        Reading reading = new Reading(BigDecimal.ZERO, cpuPercent, cluster.now(), true);
        cluster = cluster.with(Metric.of(Metric.CPU_PERCENT, Map.of(node, reading), TIMING.maxAge(), PodEffect.NONE));
        return this;
    }

    /** A reading of the node's CPU, so many seconds after the last, and the passes that follow it. */
    DecisionLoop reads(double percent, int seconds) {
        return after(seconds).uses("n", percent).settle();
    }

    ObjectNode stored() {
        return stored.get("n");
    }

    NodeInfo node() {
        return cluster.node("n").orElseThrow();
    }

    String cpu() {
        return SizeField.CPU_ALLOCATABLE.stored(node());
    }

    String realCpu() {
        return SizeField.CPU_ALLOCATABLE.real(node());
    }

    boolean tainted() {
        return NodeTaint.OVER_TARGET.isOn(node());
    }

    /** As explanations and the webhook do between passes. */
    NodeDecider decider(String name) {
        OvercommitInputs inputs = inputs();
        return NodeDecider.of(cluster.node(name).orElseThrow(), cluster, inputs, last.state());
    }

    private OvercommitInputs inputs() {
        return new OvercommitInputs(configs, agents, brake, webhookUp, policyInForce, TIMING, Duration.ofMinutes(2));
    }

    /** False if it changed nothing. */
    boolean pass() {
        last = new OvercommitDecider().decide(cluster, inputs(), last.state());
        last.actions(SetTaint.class)
                .forEach(taint -> patch(taint, TaintPatch.of(taint).body()));
        last.actions(SetNodeSize.class).forEach(resize -> patch(resize, resize.mergePatch()));
        List<NodeInfo> written = last.actions().stream()
                .map(action -> cluster.nodes().get(action.target().name()))
                .toList();
        last = new Decision<>(last.actions(), last.state().afterWriting(written), last.reasons());
        return !written.isEmpty();
    }

    private void patch(Action action, ObjectNode patch) {
        edit(action.target().name(), next -> {
            merge(next, patch);
            if (katalystWebhookUp && patch.has("status")) {
                NodeInfo sent = NodeInfo.of(next);
                SizeField.ALL.forEach(
                        field -> next.withObject("/metadata/annotations").put(field.originalKey(), field.stored(sent)));
            }
        });
    }

    DecisionLoop settle() {
        for (int passes = 0; pass(); passes++) {
            assertThat(passes).as("passes, the last with %s", last.actions()).isLessThan(6);
        }
        return this;
    }

    void restart() {
        last = new Decision<>(List.of(), OvercommitState.EMPTY, List.of());
    }

    /** A write that the webhook does not see. */
    void edit(String name, Consumer<ObjectNode> change) {
        ObjectNode next = stored.get(name).deepCopy();
        change.accept(next);
        stored.put(name, next);
        cluster = cluster.with(NodeInfo.of(next));
    }

    void edit(Consumer<ObjectNode> change) {
        edit("n", change);
    }

    void writeStatus(Consumer<ObjectNode> change) {
        edit(sent -> {
            change.accept(sent);
            sent.set("spec", stored().get("spec").deepCopy());
            boolean selected = node().labels().containsKey(SizeRecord.MANAGED)
                    || sent.at("/metadata/labels").has(SizeRecord.MANAGED);
            if (webhookUp && selected) {
                ObjectNode rewritten = NodeStatusRewrite.rewrite(stored(), sent, decider("n")::needed, cluster.now())
                        .deepCopy();
                sent.removeAll().setAll(rewritten);
            }
        });
    }

    void putStatus(ObjectNode copy) {
        writeStatus(sent -> sent.removeAll().setAll(copy.deepCopy()));
    }

    void sendCpu(String cpu) {
        writeStatus(sent -> {
            SizeField.CPU_CAPACITY.set(sent, cpu);
            SizeField.CPU_ALLOCATABLE.set(sent, cpu);
        });
    }

    void kubeletReports(String cpu, String memory) {
        writeStatus(sent -> {
            SizeField.ALL.forEach(field -> field.set(sent, field.resource() == ResourceName.CPU ? cpu : memory));
            sent.withObject("/status/conditions/0")
                    .put("lastHeartbeatTime", cluster.now().toString());
        });
    }
}
