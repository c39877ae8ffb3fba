package dev.plimsoll.decide.overcommit.size;

import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.SizeField;
import java.util.Map;

/**
 * What a node advertises of one resource.
 *
 * @param target the allocatable that the ratio asks for
 * @param floor what the node's pods need, but no more than it last advertised
 * @param allocatable the larger of those two
 */
public record Sizing(
        ResourceName resource,
        String realCapacity,
        String realAllocatable,
        long target,
        long floor,
        long capacity,
        long allocatable) {

    public static Sizing of(
            ResourceName resource,
            String realCapacity,
            String realAllocatable,
            Scale scale,
            long needed,
            long lastAdvertised) {
        long target = scale.target(resource.amount(realAllocatable));
        long floor = Math.min(needed, lastAdvertised);
        long allocatable = Math.max(target, floor);
        long real = resource.amount(realCapacity);
        long capacity = scale.inflateCapacity() ? Math.max(scale.target(real), allocatable) : real;
        return new Sizing(resource, realCapacity, realAllocatable, target, floor, capacity, allocatable);
    }

    /** Whether its pods keep the node above its target. */
    public boolean overTarget() {
        return allocatable > target;
    }

    public long real() {
        return resource.amount(realAllocatable);
    }

    public long gained() {
        return allocatable - real();
    }

    /** An amount in the units that the node reports. */
    public String format(long amount) {
        return resource.format(amount, realAllocatable);
    }

    public Map<SizeField, String> advertised() {
        return Map.of(
                SizeField.capacity(resource), resource.format(capacity, realCapacity),
                SizeField.allocatable(resource), format(allocatable));
    }

    public void recordIn(Map<String, String> annotations) {
        annotations.put(SizeField.capacity(resource).realKey(), realCapacity);
        annotations.put(SizeField.capacity(resource).originalKey(), realCapacity);
        annotations.put(SizeField.allocatable(resource).realKey(), realAllocatable);
        annotations.put(SizeField.allocatable(resource).originalKey(), realAllocatable);
        advertised().forEach((field, quantity) -> annotations.put(field.targetKey(), quantity));
    }
}
