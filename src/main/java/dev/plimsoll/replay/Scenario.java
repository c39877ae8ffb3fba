package dev.plimsoll.replay;

import dev.plimsoll.model.ResourceName;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;

/**
 * What to try, and on what pool.
 *
 * @param target Plimsoll's target load, in percent
 * @param windowMinutes as the flag of {@code serve}
 * @param katalystTarget the same for Katalyst's formula
 * @param overloadBudget the percentage of node-intervals that the best static ratio may overload
 * @param nodeSize in the unit in which pods request 0.5, 1, 2 or 4
 */
@RegisterForReflection
public record Scenario(
        ResourceName resource,
        int target,
        BigDecimal maxRatio,
        long windowMinutes,
        int katalystTarget,
        double overloadBudget,
        int nodes,
        int nodeSize,
        long meanLifetimeMinutes,
        long seed) {}
