package dev.plimsoll.feature.overcommit;

import static dev.plimsoll.testing.MergePatch.merge;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.overcommit.load.LoadHistory;
import dev.plimsoll.decide.overcommit.load.RatioTiming;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.testing.TestNode;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One pooled node, with the controller and the webhook at work on it and no cluster. */
final class Scene {
    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    static final RatioTiming PACE = RatioTiming.of(Duration.ofSeconds(5), Duration.ofMinutes(3));
    private static final YAMLMapper YAML = new YAMLMapper();

    ObjectNode stored;
    Instant now = START;
    Size needed = Size.ZERO;
    AgentReport agent = AgentReport.NONE;
    List<String> brake = List.of();
    boolean webhookUp = true;
    boolean policyInForce = true;
    boolean katalystWebhookUp;

    @Nullable
    Config config;

    @Nullable
    String stepDownWait;

    @Nullable
    LoadHistory cpuHistory;

    private LastRecords records = new LastRecords();

    Scene(String cpu, String memory) {
        this("n", cpu, memory);
    }

    Scene(String name, String cpu, String memory) {
        stored = TestNode.node(name, cpu, memory).label(SizeRecord.POOL, "pool").get();
        stored.putObject("spec");
        stored.withObject("/status/conditions/0").put("lastHeartbeatTime", START.toString());
    }

    static Config config(String name, String pool, int createdSecond, String spec) {
        try {
            ObjectNode object = (ObjectNode) YAML.readTree(Pools.yaml(name, pool, spec));
            object.withObjectProperty("metadata")
                    .put("creationTimestamp", START.plusSeconds(createdSecond).toString());
            return Config.of(object, BigDecimal.TEN);
        } catch (JsonProcessingException e) {
            throw new AssertionError(e);
        }
    }

    Scene configure(String spec) {
        config = config("c", "pool", 0, spec);
        return this;
    }

    Scene ratio(String both) {
        return configure("resourceOvercommitRatio: {cpu: '%1$s', memory: '%1$s'}".formatted(both));
    }

    NodeInfo node() {
        return NodeInfo.of(stored);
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

    private Safeguards safeguards() {
        return new Safeguards(webhookUp, policyInForce);
    }

    NodeDecision decide() {
        return new Situation(
                        node(),
                        config,
                        agent,
                        needed,
                        resource -> resource == ResourceName.CPU && cpuHistory != null
                                ? cpuHistory
                                : LoadHistory.empty(resource, now),
                        brake,
                        safeguards(),
                        stepDownWait,
                        PACE,
                        now)
                .decide();
    }

    /** One pass of the controller; false if it wrote nothing. */
    boolean pass() {
        NodeInfo node = node();
        Plan plan = records.wipedFrom(node)
                .map(record -> NodePlan.restore(node, record))
                .orElseGet(() -> Situation.concerns(node, config != null)
                        ? NodePlan.next(node, decide(), safeguards(), now)
                        : Plan.EMPTY);
        for (Step step : plan.steps()) {
            Step.Patch patch = (Step.Patch) step;
            edit(next -> {
                merge(next, patch.patch());
                if (katalystWebhookUp && patch.subresource().equals("status")) {
                    NodeInfo sent = NodeInfo.of(next);
                    SizeField.ALL.forEach(field ->
                            next.withObject("/metadata/annotations").put(field.originalKey(), field.stored(sent)));
                }
            });
        }
        return !plan.isEmpty();
    }

    Scene settle() {
        for (int passes = 0; pass(); passes++) {
            if (passes > 5) {
                throw new AssertionError("the controller keeps writing " + stored);
            }
        }
        return this;
    }

    /** A reading of the node's CPU, so many seconds after the last, and the passes that follow it. */
    Scene reads(double percent, int seconds) {
        now = now.plusSeconds(seconds);
        cpuHistory = (cpuHistory == null ? LoadHistory.empty(ResourceName.CPU, now) : cpuHistory)
                .with(
                        new Reading(BigDecimal.ZERO, percent, now, true),
                        (double) needed.cpuMillis() / node().real().cpuMillis(),
                        SizeRecord.ratio(node(), ResourceName.CPU),
                        PACE);
        return settle();
    }

    void restart() {
        records = new LastRecords();
        records.changed(null, node());
    }

    /** A write that the webhook does not see. */
    void edit(Consumer<ObjectNode> change) {
        NodeInfo before = node();
        ObjectNode next = stored.deepCopy();
        change.accept(next);
        stored = next;
        records.changed(before, node());
    }

    void writeStatus(Consumer<ObjectNode> change) {
        edit(sent -> {
            change.accept(sent);
            sent.set("spec", stored.get("spec").deepCopy());
            boolean selected = node().labels().containsKey(SizeRecord.MANAGED)
                    || sent.at("/metadata/labels").has(SizeRecord.MANAGED);
            if (webhookUp && selected) {
                ObjectNode rewritten =
                        StatusWrite.rewrite(stored, sent, () -> needed, now).deepCopy();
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
            sent.withObject("/status/conditions/0").put("lastHeartbeatTime", now.toString());
        });
    }
}
