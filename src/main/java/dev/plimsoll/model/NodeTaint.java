package dev.plimsoll.model;

import io.fabric8.kubernetes.api.model.Taint;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Every taint that Plimsoll puts on a node. Features ask {@link #isOn}, and never look at a taint's effect. */
public enum NodeTaint {
    HOT("hot", "plimsoll.dev/hot"),
    OVER_TARGET("over-target", "plimsoll.dev/over-target"),
    LOW_MEMORY("low-memory"),
    BUSY("busy"),
    EMPTYING("emptying");

    /** Cluster Autoscaler leaves taints with this prefix out of its model of a new node, so the group can still grow. */
    private static final String PREFIX = "status-taint.cluster-autoscaler.kubernetes.io/plimsoll-";

    private static final List<NodeTaint> ALL = List.of(values());

    private final String key;
    private final String formerKey;

    NodeTaint(String name) {
        this(name, PREFIX + name);
    }

    NodeTaint(String name, String formerKey) {
        this.key = PREFIX + name;
        this.formerKey = formerKey;
    }

    public String key() {
        return key;
    }

    /** Also under the key that an earlier release stored, and while the node is open to DaemonSets. */
    public boolean isOn(NodeInfo node) {
        return node.hasTaint(key) || node.hasTaint(formerKey);
    }

    /** Whether the node needs no patch: it has the taint under today's key, or has it under neither. */
    public boolean isAsWanted(NodeInfo node, boolean wanted) {
        return wanted ? node.hasTaint(key) && (key.equals(formerKey) || !node.hasTaint(formerKey)) : !isOn(node);
    }

    public static Set<NodeTaint> on(NodeInfo node) {
        Set<NodeTaint> found = EnumSet.noneOf(NodeTaint.class);
        node.taints().forEach(taint -> of(taint).ifPresent(found::add));
        return found;
    }

    public static Optional<NodeTaint> of(Taint taint) {
        return ALL.stream()
                .filter(ours -> ours.key.equals(taint.getKey()) || ours.formerKey.equals(taint.getKey()))
                .findFirst();
    }

    /** As {@code kubectl taint} spells it. */
    @Override
    public String toString() {
        return key + ":NoSchedule";
    }
}
