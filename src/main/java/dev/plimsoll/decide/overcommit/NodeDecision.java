package dev.plimsoll.decide.overcommit;

import dev.plimsoll.decide.overcommit.load.RatioLimit;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import org.jspecify.annotations.Nullable;

/**
 * What a node should advertise, and why.
 *
 * @param config the config that it follows, if any
 * @param managed whether Plimsoll keeps its record on the node; if not, the node has its real size
 * @param guaranteedMillis CPU that is pinned to pods, and so is not multiplied
 */
public record NodeDecision(
        String node,
        @Nullable String config,
        boolean managed,
        boolean inflateCapacity,
        long guaranteedMillis,
        ResourceDecision cpu,
        ResourceDecision memory) {

    public ResourceDecision of(ResourceName resource) {
        return resource == ResourceName.CPU ? cpu : memory;
    }

    /** Whether its pods keep it above its target, so that it is tainted. */
    public boolean overTarget() {
        return cpu.sizing().overTarget() || memory.sizing().overTarget();
    }

    /** Whether it keeps its former ratio until its turn comes. */
    boolean waitsToStepDown() {
        return cpu.limit() == RatioLimit.WAITING_TO_STEP_DOWN || memory.limit() == RatioLimit.WAITING_TO_STEP_DOWN;
    }

    public Size advertised() {
        return new Size(cpu.sizing().allocatable(), memory.sizing().allocatable());
    }

    public String describe() {
        return cpu.describe() + "; " + memory.describe();
    }
}
