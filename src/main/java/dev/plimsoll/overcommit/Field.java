package dev.plimsoll.overcommit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.NodeInfo;
import java.util.List;

/** One of the four quantities in a node's status that overcommit rewrites. */
record Field(String section, Resource resource) {
    static final List<Field> ALL = List.of(
            capacity(Resource.CPU), allocatable(Resource.CPU), capacity(Resource.MEMORY), allocatable(Resource.MEMORY));

    static Field capacity(Resource resource) {
        return new Field("capacity", resource);
    }

    static Field allocatable(Resource resource) {
        return new Field("allocatable", resource);
    }

    String id() {
        return section + "_" + resource;
    }

    String originalKey() {
        return Keys.KATALYST + "original_" + id();
    }

    String targetKey() {
        return Keys.KATALYST + "overcommit_" + id();
    }

    /** The quantity in the node's status, or empty. */
    String stored(NodeInfo node) {
        return (section.equals("capacity") ? node.capacity() : node.allocatable())
                .getOrDefault(resource.toString(), "");
    }

    long storedAmount(NodeInfo node) {
        return resource.amount(stored(node));
    }

    /** What the node's annotations say that it should advertise, or 0. */
    long recordedTarget(NodeInfo node) {
        return resource.amount(node.annotations().get(targetKey()));
    }

    void set(ObjectNode node, String quantity) {
        node.withObjectProperty("status").withObjectProperty(section).put(resource.toString(), quantity);
    }
}
