package dev.plimsoll.feature.overcommit.outage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Outcome;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;

/**
 * Dry runs of a status write that takes a millicore off a node. The webhook skips Plimsoll's own writes, so each meets
 * what a kubelet's would meet during an outage.
 */
public final class PolicyProbe {
    private PolicyProbe() {}

    public static boolean possibleOn(NodeInfo node) {
        return node.advertised().cpuMillis() >= 100
                && SizeField.ALL.stream().allMatch(field -> field.storedAmount(node) > 0);
    }

    static Step step(SizePolicy policy, NodeInfo node) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/labels").put(SizeRecord.MANAGED, "true");
        ObjectNode annotations = patch.withObject("/metadata/annotations").put(SizePolicy.PROBE, "true");
        for (SizeField field : SizeField.ALL) {
            annotations
                    .put(field.realKey(), field.stored(node))
                    .put(field.targetKey(), field.stored(node))
                    .putNull(field.reportedKey());
        }
        SizeField cpu = SizeField.CPU_ALLOCATABLE;
        long stored = node.advertised().cpuMillis();
        cpu.set(patch, (stored - 1) + "m");
        annotations.put(cpu.realKey(), (stored - 2) + "m");
        if (policy == SizePolicy.VALIDATING) {
            // With the target at that size, nothing puts it back before it is judged.
            annotations.put(cpu.targetKey(), (stored - 1) + "m");
        }
        return new Step.Patch(node.ref(), "status", Precondition.of(node), patch, "probe the admission policy");
    }

    static boolean proves(Outcome outcome) {
        return outcome.problem().contains(ValidatingSizePolicy.REFUSAL)
                || outcome.object().at("/metadata/annotations").has(SizeField.CPU_ALLOCATABLE.reportedKey());
    }
}
