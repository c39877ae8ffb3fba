package dev.plimsoll.feature.placement;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.SetNodeLabels;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.labels.OwnedLabels;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.taint.TaintPatch;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** One node's actions as one write. It carries the node's UID and version, so it cannot revive or overwrite anything. */
record NodePatch(NodeInfo node, Map<String, String> set, Map<String, String> removed, Optional<SetTaint> taint) {
    private static final int LISTED_CHANGES = 20;

    /** One for each node that the actions concern. */
    static List<NodePatch> of(List<Action> actions) {
        Map<ObjectRef, NodePatch> byNode = new LinkedHashMap<>();
        actions.forEach(action -> byNode.merge(action.target(), of(action), (a, b) -> merge(a.node, List.of(a, b))));
        return List.copyOf(byNode.values());
    }

    static NodePatch of(Action action) {
        if (action instanceof SetTaint taint) {
            return new NodePatch(taint.node(), Map.of(), Map.of(), Optional.of(taint));
        }
        SetNodeLabels labels = (SetNodeLabels) action;
        return new NodePatch(labels.node(), labels.set(), labels.removed(), Optional.empty());
    }

    /** These parts as one patch, for that version of their node. */
    static NodePatch merge(NodeInfo node, List<NodePatch> parts) {
        Map<String, String> set = new TreeMap<>();
        Map<String, String> removed = new TreeMap<>();
        parts.forEach(part -> set.putAll(part.set));
        parts.forEach(part -> removed.putAll(part.removed));
        Optional<SetTaint> taint =
                parts.stream().flatMap(part -> part.taint.stream()).findFirst();
        return new NodePatch(
                node, set, removed, taint.map(old -> new SetTaint(node, old.taint(), old.present(), old.why())));
    }

    /** The taint, and then each policy's labels, apart. */
    List<NodePatch> parts() {
        List<NodePatch> parts = new ArrayList<>();
        taint.ifPresent(action -> parts.add(of(action)));
        // The policy's name is a key's prefix, or the whole key.
        Multimaps.index(Sets.union(set.keySet(), removed.keySet()), key -> key.split("/", 2)[0])
                .asMap()
                .forEach((policy, keys) ->
                        parts.add(new NodePatch(node, only(set, keys), only(removed, keys), Optional.empty())));
        return parts.isEmpty() ? List.of(this) : parts;
    }

    private static Map<String, String> only(Map<String, String> labels, Collection<String> keys) {
        return keys.stream().filter(labels::containsKey).collect(toMap(key -> key, labels::get));
    }

    /** What it sets or removes. */
    Set<NodeMark> marks() {
        Set<NodeMark> marks = new HashSet<>();
        set.forEach((key, value) -> marks.add(new NodeMark(key, value)));
        removed.forEach((key, value) -> marks.add(new NodeMark(key, value)));
        taint.ifPresent(action -> marks.add(NodeMark.TAINT));
        return marks;
    }

    List<Action> actions() {
        Action labels = new SetNodeLabels(node, set, removed);
        boolean relabels = !set.isEmpty() || !removed.isEmpty();
        return taint.map(action -> relabels ? List.of(labels, action) : List.<Action>of(action))
                .orElse(List.of(labels));
    }

    Step step() {
        ObjectNode patch = Json.object();
        set.forEach((key, value) -> patch.withObject("/metadata/labels").put(key, value));
        removed.keySet().forEach(key -> patch.withObject("/metadata/labels").putNull(key));
        SortedMap<String, String> owned = OwnedLabels.of(node);
        owned.putAll(set);
        owned.keySet().removeAll(removed.keySet());
        if (!OwnedLabels.areRecorded(node, owned)) {
            patch.withObject("/metadata/annotations").put(OwnedLabels.ANNOTATION, OwnedLabels.format(owned));
        }
        taint.ifPresent(action -> TaintPatch.addTo(patch, action));
        return new Step.Patch(node.ref(), "", Precondition.of(node), patch, describe());
    }

    String describe() {
        List<String> changes = new ArrayList<>();
        set.forEach((key, value) -> {
            if (!value.equals(node.labels().get(key))) {
                changes.add("label " + key + "=" + value);
            }
        });
        removed.keySet().forEach(key -> changes.add("remove label " + key));
        if (changes.size() > LISTED_CHANGES) {
            int more = changes.size() - LISTED_CHANGES;
            changes.subList(LISTED_CHANGES, changes.size()).clear();
            changes.add("change " + more + " more labels");
        }
        taint.ifPresent(action -> changes.add((action.present() ? "taint " : "remove taint ") + action.taint()));
        return changes.isEmpty() ? "record which labels are Plimsoll's" : String.join(", ", changes);
    }
}
