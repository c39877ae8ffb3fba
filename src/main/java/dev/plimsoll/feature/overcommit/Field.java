package dev.plimsoll.feature.overcommit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.SizeAnnotations;
import java.util.List;

/** One of the four quantities in a node's status that overcommit rewrites. */
enum Field {
    CPU_CAPACITY("capacity", Resource.CPU, SizeAnnotations.CPU_CAPACITY),
    CPU_ALLOCATABLE("allocatable", Resource.CPU, SizeAnnotations.CPU_ALLOCATABLE),
    MEMORY_CAPACITY("capacity", Resource.MEMORY, SizeAnnotations.MEMORY_CAPACITY),
    MEMORY_ALLOCATABLE("allocatable", Resource.MEMORY, SizeAnnotations.MEMORY_ALLOCATABLE);

    static final List<Field> ALL = List.of(values());

    private final String section;
    private final Resource resource;
    private final SizeAnnotations annotations;

    Field(String section, Resource resource, SizeAnnotations annotations) {
        this.section = section;
        this.resource = resource;
        this.annotations = annotations;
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

    SizeAnnotations annotations() {
        return annotations;
    }

    String id() {
        return annotations.id();
    }

    String realKey() {
        return annotations.realKey();
    }

    String originalKey() {
        return annotations.originalKey();
    }

    String targetKey() {
        return annotations.targetKey();
    }

    /** Where the mutating policy notes a size that it has replaced, if that is not the recorded real one. */
    String reportedKey() {
        return Keys.OWN + "reported-" + section + "-" + resource;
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
        return annotations.original(node.annotations());
    }

    long recordedOriginalAmount(NodeInfo node) {
        return resource.amount(recordedOriginal(node));
    }

    /** What the node's annotations say that it should advertise, or 0. */
    long recordedTarget(NodeInfo node) {
        return resource.amount(node.annotations().get(targetKey()));
    }

    void set(ObjectNode node, String quantity) {
        node.withObjectProperty("status").withObjectProperty(section).put(resource.toString(), quantity);
    }
}
