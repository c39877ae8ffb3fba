package dev.plimsoll.decide.overcommit;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.SetNodeSize;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.overcommit.size.FormerSizes;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.RatioAnnotations;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.text.Ratios;
import java.time.Instant;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The next change that brings a node to its decision. */
public final class NodeActions {
    /** What Katalyst leaves on a node that has lost its config. */
    private static final Map<String, String> RATIOS_LEFT =
            Map.of(RatioAnnotations.CPU.configured(), "1", RatioAnnotations.MEMORY.configured(), "1");

    private NodeActions() {}

    /**
     * The taint goes on before the size falls and comes off after, so that the scheduler has stopped filling the node by
     * the time that its pods are counted.
     */
    static Optional<Action> next(NodeState state, NodeDecision decision, Instant now) {
        NodeInfo node = state.node();
        if (state.lostRecord(node)) {
            Map<String, String> record = SizeRecord.annotations(requireNonNull(state.recorded()));
            return resize(node, true, record, Map.of(), "put back the record of its real size");
        }
        if (decision.overTarget() && !NodeTaint.OVER_TARGET.isAsWanted(node, true)) {
            return taint(node, true, "its pods hold it above its target");
        }
        Optional<Action> resize = decision.managed() ? record(state, decision, now) : release(node, RATIOS_LEFT);
        return resize.isEmpty() && NodeTaint.OVER_TARGET.isOn(node) && !decision.overTarget()
                ? taint(node, false, "it is back at its target")
                : resize;
    }

    /** With no webhook and no policy the kubelet would undo a larger size in seconds, and reject the pods placed meanwhile. */
    static boolean safe(Action action, OvercommitInputs inputs) {
        return inputs.webhookProven()
                || inputs.policyProven()
                || !(action instanceof SetNodeSize resize)
                || resize.allocatable().fitsIn(resize.node().advertised());
    }

    /** The next change that takes overcommit off a node, whatever its pods request. */
    public static Optional<Action> uninstall(NodeInfo node) {
        String why = "Plimsoll is being removed";
        if (SizeRecord.byPlimsoll(node)) {
            return release(node, Map.of());
        }
        if (NodeTaint.OVER_TARGET.isOn(node)) {
            return taint(node, false, why);
        }
        if (node.annotations().containsKey(CpuManagerPolicy.KEY)) {
            return Optional.of(new SetNodeSize(
                    node, Map.of(), Map.of(), Collections.singletonMap(CpuManagerPolicy.KEY, null), why));
        }
        // A node that Katalyst itself looks after carries more, and is left alone.
        return SizeRecord.annotations(node).equals(RATIOS_LEFT)
                ? resize(node, false, Map.of(), Map.of(), "remove its ratios of 1")
                : Optional.empty();
    }

    private static Optional<Action> record(NodeState state, NodeDecision decision, Instant now) {
        NodeInfo node = state.node();
        Map<String, String> record = new HashMap<>();
        Map<String, String> reasons = new HashMap<>();
        Map<SizeField, String> sizes = new EnumMap<>(SizeField.class);
        for (ResourceName resource : ResourceName.values()) {
            ResourceDecision decided = decision.of(resource);
            RatioAnnotations keys = RatioAnnotations.of(resource);
            decided.sizing().recordIn(record);
            sizes.putAll(decided.sizing().advertised());
            record.put(keys.inForce(), Ratios.format(decided.ratio()));
            record.put(keys.configured(), decided.configured());
            if (decided.dynamic()) {
                record.put(keys.dynamic(), decided.configured());
            }
            if (decided.realtimeCap() != null) {
                record.put(keys.realtime(), decided.realtimeCap());
            }
            record.put(keys.reason(), node.annotations().getOrDefault(keys.reason(), ""));
            reasons.put(keys.reason(), decided.limit() + ": " + decided.reason());
        }
        if (decision.guaranteedMillis() > 0) {
            record.put(SizeRecord.GUARANTEED_CPUS, ResourceName.CPU.format(decision.guaranteedMillis(), ""));
        }
        if (!decision.inflateCapacity()) {
            record.put(SizeRecord.INFLATE_CAPACITY, "false");
        }
        if (state.learntStaticCpuManager()) {
            record.put(CpuManagerPolicy.KEY, "static");
        }
        FormerSizes.retire(node, record, now);
        if (resize(node, true, record, sizes, "").isEmpty()) {
            return Optional.empty();
        }
        // Reasons hold readings, so they only go along with a write that is needed anyway.
        record.putAll(reasons);
        return resize(node, true, record, sizes, decision.describe());
    }

    /** Gives a node its real size, and takes all but {@code left} of the record off it. */
    private static Optional<Action> release(NodeInfo node, Map<String, String> left) {
        return SizeRecord.byPlimsoll(node) || SizeRecord.inflated(node)
                ? resize(
                        node,
                        false,
                        left,
                        Maps.toMap(SizeField.ALL, field -> field.real(node)),
                        "give it back its real size")
                : Optional.empty();
    }

    /** Empty if the node has all that already. */
    private static Optional<Action> resize(
            NodeInfo node, boolean managed, Map<String, String> record, Map<SizeField, String> sizes, String why) {
        Map<String, @Nullable String> annotations = new HashMap<>();
        for (String key : Sets.union(SizeRecord.KEYS, record.keySet())) {
            if (!Objects.equals(node.annotations().get(key), record.get(key))) {
                annotations.put(key, record.get(key));
            }
        }
        Map<String, @Nullable String> labels = managed == node.labels().containsKey(SizeRecord.MANAGED)
                ? Map.of()
                : Collections.singletonMap(SizeRecord.MANAGED, managed ? "true" : null);
        Map<SizeField, String> quantities = new HashMap<>(sizes);
        quantities.keySet().removeIf(field -> field.resource().amount(sizes.get(field)) == field.storedAmount(node));
        return annotations.isEmpty() && labels.isEmpty() && quantities.isEmpty()
                ? Optional.empty()
                : Optional.of(new SetNodeSize(node, quantities, labels, annotations, why));
    }

    private static Optional<Action> taint(NodeInfo node, boolean present, String why) {
        return Optional.of(new SetTaint(node, NodeTaint.OVER_TARGET, present, why));
    }
}
