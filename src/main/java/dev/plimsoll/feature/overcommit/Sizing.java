package dev.plimsoll.feature.overcommit;

import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.Map;

/**
 * What a node advertises of one resource.
 *
 * @param target the allocatable that the ratio asks for
 * @param floor what the node's pods need, but no more than it last advertised
 * @param allocatable the larger of those two
 */
@RegisterForReflection
public record Sizing(
        Resource resource,
        String realCapacity,
        String realAllocatable,
        long target,
        long floor,
        long capacity,
        long allocatable) {

    static Sizing of(
            Resource resource,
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
    public boolean held() {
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

    Map<Field, String> advertised() {
        return Map.of(
                Field.capacity(resource), resource.format(capacity, realCapacity),
                Field.allocatable(resource), format(allocatable));
    }

    void recordIn(Map<String, String> annotations) {
        annotations.put(Field.capacity(resource).realKey(), realCapacity);
        annotations.put(Field.capacity(resource).originalKey(), realCapacity);
        annotations.put(Field.allocatable(resource).realKey(), realAllocatable);
        annotations.put(Field.allocatable(resource).originalKey(), realAllocatable);
        advertised().forEach((field, quantity) -> annotations.put(field.targetKey(), quantity));
    }
}
