package dev.plimsoll.feature.overcommit;

import dev.plimsoll.model.Size;
import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/**
 * What a node should advertise, and why.
 *
 * @param config the config that it follows, if any
 * @param managed whether Plimsoll keeps its record on the node; if not, the node has its real size
 * @param guaranteedMillis CPU that is pinned to pods, and so is not multiplied
 */
@RegisterForReflection
public record NodeDecision(
        String node,
        @Nullable String config,
        boolean managed,
        boolean inflateCapacity,
        long guaranteedMillis,
        ResourceDecision cpu,
        ResourceDecision memory) {

    public ResourceDecision of(Resource resource) {
        return resource == Resource.CPU ? cpu : memory;
    }

    /** Whether its pods keep it above its target, so that it is tainted. */
    public boolean held() {
        return cpu.sizing().held() || memory.sizing().held();
    }

    /** Whether it keeps its former ratio until its turn comes. */
    public boolean waitsToStepDown() {
        return cpu.waitsToStepDown() || memory.waitsToStepDown();
    }

    public Size advertised() {
        return new Size(cpu.sizing().allocatable(), memory.sizing().allocatable());
    }

    public String describe() {
        return cpu.describe() + "; " + memory.describe();
    }
}
