package dev.plimsoll.feature.placement;

import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.runtime.write.Step;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The labels and taint that a node should have.
 *
 * @param ours the labels that it has from Plimsoll
 */
record NodeChange(NodeInfo node, SortedMap<String, String> ours, SortedMap<String, String> labels, boolean tainted) {
    /** One policy's share of a change, or the taint's. With no marks it only corrects the record of labels. */
    record Part(Set<NodeMark> added, Set<NodeMark> removed) {}

    /** Empty if the node is as wanted. */
    Optional<Step> step() {
        return NodePatch.of(node, ours, labels, tainted);
    }

    /** The taint first. */
    List<Part> parts() {
        Map<String, Part> parts = new TreeMap<>();
        if (!NodeTaint.HOT.isAsWanted(node, tainted)) {
            Part part = partOf(parts, "");
            (tainted ? part.added() : part.removed()).add(NodeMark.TAINT);
        }
        labels.forEach((key, value) -> {
            if (!value.equals(ours.get(key))) {
                partOf(parts, key).added().add(new NodeMark(key, value));
            }
        });
        ours.forEach((key, value) -> {
            if (!labels.containsKey(key)) {
                partOf(parts, key).removed().add(new NodeMark(key, value));
            }
        });
        return parts.isEmpty() ? List.of(new Part(Set.of(), Set.of())) : List.copyOf(parts.values());
    }

    /** The policy's name is a key's prefix, or the whole key. */
    private static Part partOf(Map<String, Part> parts, String key) {
        int slash = key.indexOf('/');
        return parts.computeIfAbsent(
                slash < 0 ? key : key.substring(0, slash), absent -> new Part(new HashSet<>(), new HashSet<>()));
    }

    /** The change that makes these parts and leaves the rest as it is. */
    NodeChange only(Collection<Part> parts) {
        SortedMap<String, String> some = new TreeMap<>(ours);
        boolean taint = NodeTaint.HOT.isOn(node);
        for (Part part : parts) {
            if (part.added().contains(NodeMark.TAINT) || part.removed().contains(NodeMark.TAINT)) {
                taint = tainted;
            } else {
                part.removed().forEach(mark -> some.remove(mark.key()));
                part.added().forEach(mark -> some.put(mark.key(), mark.value()));
            }
        }
        return new NodeChange(node, ours, some, taint);
    }
}
