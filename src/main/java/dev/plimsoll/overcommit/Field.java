package dev.plimsoll.overcommit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.NodeInfo;
import java.util.List;

/** One of the four quantities in a node's status that overcommit rewrites. */
enum Field {
    CPU_CAPACITY("capacity", Resource.CPU),
    CPU_ALLOCATABLE("allocatable", Resource.CPU),
    MEMORY_CAPACITY("capacity", Resource.MEMORY),
    MEMORY_ALLOCATABLE("allocatable", Resource.MEMORY);

    static final List<Field> ALL = List.of(values());

    private final String section;
    private final Resource resource;
    private final String id;
    private final String realKey;
    private final String originalKey;
    private final String targetKey;

    Field(String section, Resource resource) {
        this.section = section;
        this.resource = resource;
        id = section + "_" + resource;
        realKey = Keys.OWN + "real-" + section + "-" + resource;
        originalKey = Keys.KATALYST + "original_" + id;
        targetKey = Keys.KATALYST + "overcommit_" + id;
    }

    static Field capacity(Resource resource) {
        return resource == Resource.CPU ? CPU_CAPACITY : MEMORY_CAPACITY;
    }

    static Field allocatable(Resource resource) {
        return resource == Resource.CPU ? CPU_ALLOCATABLE : MEMORY_ALLOCATABLE;
    }

    String section() {
        return section;
    }

    Resource resource() {
        return resource;
    }

    String id() {
        return id;
    }

    /**
     * Plimsoll's own copy of the original. While Katalyst's webhook is still registered, it overwrites {@link
     * #originalKey} with the inflated size in each of Plimsoll's writes.
     */
    String realKey() {
        return realKey;
    }

    String originalKey() {
        return originalKey;
    }

    String targetKey() {
        return targetKey;
    }

    /** The quantity in the node's status, or empty. */
    String stored(NodeInfo node) {
        return (this == capacity(resource) ? node.capacity() : node.allocatable())
                .getOrDefault(resource.toString(), "");
    }

    long storedAmount(NodeInfo node) {
        return resource.amount(stored(node));
    }

    /** What the node's annotations say that it really has, or empty. */
    String recordedOriginal(NodeInfo node) {
        return node.annotations().getOrDefault(realKey, node.annotations().getOrDefault(originalKey, ""));
    }

    long recordedOriginalAmount(NodeInfo node) {
        return resource.amount(recordedOriginal(node));
    }

    /** What the node's annotations say that it should advertise, or 0. */
    long recordedTarget(NodeInfo node) {
        return resource.amount(node.annotations().get(targetKey));
    }

    void set(ObjectNode node, String quantity) {
        node.withObjectProperty("status").withObjectProperty(section).put(resource.toString(), quantity);
    }
}
