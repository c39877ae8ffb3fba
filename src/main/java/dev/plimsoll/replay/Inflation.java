package dev.plimsoll.replay;

import static dev.plimsoll.model.ResourceName.CPU;
import static dev.plimsoll.model.ResourceName.MEMORY;

import dev.plimsoll.decide.overcommit.load.DynamicRatio;
import dev.plimsoll.model.ResourceName;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the two policies that inflate nodes are set up.
 *
 * @param resources those that they inflate
 * @param target Plimsoll's target load, in percent
 * @param katalystTarget Katalyst's, if not its own default for each resource
 * @param window how far back a node's own readings count
 */
public record Inflation(
        Set<ResourceName> resources,
        int target,
        @Nullable Integer katalystTarget,
        BigDecimal maxRatio,
        Duration window) {
    public static final Inflation DEFAULTS = new Inflation(
            Set.of(CPU, MEMORY), DynamicRatio.DEFAULT_TARGET_LOAD, null, BigDecimal.valueOf(4), Duration.ofHours(1));
}
