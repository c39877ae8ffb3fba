package dev.plimsoll.feature.placement;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.taint.TaintPatch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;

/** The one write that gives a node its labels and taint. */
final class NodePatch {
    private static final int LISTED_CHANGES = 20;

    private NodePatch() {}

    /**
     * Empty if the node is as wanted. It carries the node's UID and version, so it cannot revive or overwrite anything.
     */
    static Optional<Step> of(
            NodeInfo node, Map<String, String> ours, SortedMap<String, String> wanted, boolean tainted) {
        String record = OwnedLabels.format(wanted);
        boolean recordChanges = !Objects.equals(record, node.annotations().get(OwnedLabels.ANNOTATION));
        boolean taintChanges = !NodeTaint.HOT.isAsWanted(node, tainted);
        if (!recordChanges && !taintChanges && ours.equals(wanted)) {
            return Optional.empty();
        }
        ObjectNode patch = Json.object();
        List<String> changes = new ArrayList<>();
        wanted.forEach((key, value) -> {
            if (!value.equals(ours.get(key))) {
                patch.withObject("/metadata/labels").put(key, value);
                changes.add("label " + key + "=" + value);
            }
        });
        ours.keySet().stream().filter(key -> !wanted.containsKey(key)).forEach(key -> {
            patch.withObject("/metadata/labels").putNull(key);
            changes.add("remove label " + key);
        });
        if (recordChanges) {
            patch.withObject("/metadata/annotations").put(OwnedLabels.ANNOTATION, record);
        }
        if (changes.size() > LISTED_CHANGES) {
            int more = changes.size() - LISTED_CHANGES;
            changes.subList(LISTED_CHANGES, changes.size()).clear();
            changes.add("change " + more + " more labels");
        }
        if (taintChanges) {
            TaintPatch.addTo(patch, new SetTaint(node, NodeTaint.HOT, tainted, ""));
            changes.add((tainted ? "taint " : "remove taint ") + NodeMark.TAINT);
        }
        String reason = changes.isEmpty() ? "record which labels are Plimsoll's" : String.join(", ", changes);
        return Optional.of(new Step.Patch(node.ref(), "", Precondition.of(node), patch, reason));
    }
}
