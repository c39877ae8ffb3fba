package dev.plimsoll.feature.overcommit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.overcommit.NodeDecision;
import dev.plimsoll.decide.overcommit.ResourceDecision;
import dev.plimsoll.decide.overcommit.size.FormerSizes;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.RatioAnnotations;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Ratios;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.taint.TaintPatch;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The next write that brings a node to its decision. Each is conditional on the node being as it was read. */
final class NodePlan {
    private static final Map<String, String> RATIOS_LEFT =
            Map.of(RatioAnnotations.CPU.configured(), "1", RatioAnnotations.MEMORY.configured(), "1");

    private NodePlan() {}

    /**
     * One step at most. The taint goes on before the size falls and comes off after, so that the scheduler has stopped
     * filling the node by the time that its pods are counted.
     */
    static Plan next(NodeInfo node, NodeDecision decision, Safeguards safeguards, Instant now) {
        boolean tainted = NodeTaint.OVER_TARGET.isOn(node);
        if (decision.overTarget() && !NodeTaint.OVER_TARGET.isAsWanted(node, true)) {
            return taint(node, true, "its pods hold it above its target");
        }
        if (!safeguards.allowRestoring() && !decision.advertised().fitsIn(node.advertised())) {
            return Plan.EMPTY;
        }
        Plan resize = decision.managed() ? record(node, decision, now) : release(node, true);
        return resize.isEmpty() && tainted && !decision.overTarget()
                ? taint(node, false, "it is back at its target")
                : resize;
    }

    private static Plan record(NodeInfo node, NodeDecision decision, Instant now) {
        Map<String, String> record = new HashMap<>();
        Map<SizeField, String> sizes = new HashMap<>();
        for (ResourceName resource : ResourceName.values()) {
            ResourceDecision decided = decision.of(resource);
            decided.sizing().recordIn(record);
            sizes.putAll(decided.sizing().advertised());
            record.put(RatioAnnotations.of(resource).inForce(), Ratios.format(decided.ratio()));
            record.put(RatioAnnotations.of(resource).configured(), decided.configured());
            if (decided.dynamic()) {
                record.put(RatioAnnotations.of(resource).dynamic(), decided.configured());
            }
            if (decided.realtimeCap() != null) {
                record.put(RatioAnnotations.of(resource).realtime(), decided.realtimeCap());
            }
            record.put(
                    RatioAnnotations.of(resource).reason(),
                    node.annotations()
                            .getOrDefault(RatioAnnotations.of(resource).reason(), ""));
        }
        if (decision.guaranteedMillis() > 0) {
            record.put(SizeRecord.GUARANTEED_CPUS, ResourceName.CPU.format(decision.guaranteedMillis(), ""));
        }
        if (!decision.inflateCapacity()) {
            record.put(SizeRecord.INFLATE_CAPACITY, "false");
        }
        FormerSizes.retire(node, record, now);
        if (changes(node, true, record, sizes).isEmpty()) {
            return Plan.EMPTY;
        }
        // Reasons hold readings, so they only go along with a write that is needed anyway.
        for (ResourceName resource : ResourceName.values()) {
            ResourceDecision decided = decision.of(resource);
            record.put(RatioAnnotations.of(resource).reason(), decided.limit() + ": " + decided.reason());
        }
        return write(node, changes(node, true, record, sizes), decision.describe());
    }

    /**
     * Gives a node its real size, and takes Plimsoll's record off it.
     *
     * @param leaveRatios whether Katalyst's ratio annotations stay, at 1, as they do when Katalyst loses a config
     */
    static Plan release(NodeInfo node, boolean leaveRatios) {
        if (!SizeRecord.byPlimsoll(node) && !SizeRecord.inflated(node)) {
            return Plan.EMPTY;
        }
        Map<String, String> left = leaveRatios ? RATIOS_LEFT : Map.of();
        Map<SizeField, String> real = Maps.toMap(SizeField.ALL, field -> field.real(node));
        return write(node, changes(node, false, left, real), "give it back its real size");
    }

    /** Takes off what {@link #release} left. A node that Katalyst itself looks after carries more, and is left alone. */
    static Plan removeRatiosLeft(NodeInfo node) {
        return SizeRecord.annotations(node).equals(RATIOS_LEFT)
                ? write(node, changes(node, false, Map.of(), Map.of()), "remove its ratios of 1")
                : Plan.EMPTY;
    }

    static Plan restore(NodeInfo node, Map<String, String> record) {
        return write(node, changes(node, true, record, Map.of()), "put back the record of its real size");
    }

    private static ObjectNode changes(
            NodeInfo node, boolean managed, Map<String, String> record, Map<SizeField, String> sizes) {
        ObjectNode patch = Json.object();
        for (String key : SizeRecord.KEYS) {
            if (!Objects.equals(node.annotations().get(key), record.get(key))) {
                patch.withObject("/metadata/annotations").put(key, record.get(key));
            }
        }
        if (managed != node.labels().containsKey(SizeRecord.MANAGED)) {
            patch.withObject("/metadata/labels").put(SizeRecord.MANAGED, managed ? "true" : null);
        }
        sizes.forEach((field, quantity) -> {
            if (field.resource().amount(quantity) != field.storedAmount(node)) {
                field.set(patch, quantity);
            }
        });
        return patch;
    }

    /**
     * Labels and annotations persist through the status subresource, so the record and the size change together. A change
     * of the record alone goes through the node, where Katalyst's webhook cannot spoil it again.
     */
    private static Plan write(NodeInfo node, ObjectNode patch, String reason) {
        String subresource = patch.has("status") ? "status" : "";
        return Plan.of(new Step.Patch(node.ref(), subresource, Precondition.of(node), patch, reason));
    }

    static Plan taint(NodeInfo node, boolean on, String why) {
        return Plan.of(TaintPatch.of(new SetTaint(node, NodeTaint.OVER_TARGET, on, why)));
    }
}
