package dev.plimsoll.decide.sizing;

import static dev.plimsoll.model.ResourceName.CPU;

import dev.plimsoll.model.ResourceName;

/** How sizes follow from a week of use. */
public record SizingRules(Formula cpu, Formula memory) {
    /**
     * Sizes that add up to the pool's peak, and not to the sum of its pods' peaks. CPU can be shared, so a pod's own bursts
     * count only if they fill a fifth of its hours. Memory cannot, and never goes below the pod's own peak.
     */
    public static final SizingRules POOLED = new SizingRules(new Formula(0.8, 1, true), new Formula(1, 1, false));

    /** What recommenders usually give: the 95th percentile of CPU, and memory's peak with 15 % to spare. */
    public static final SizingRules EACH_ALONE =
            new SizingRules(new Formula(0.95, 1, false), new Formula(1, 1.15, false));

    /**
     * A size is {@code factor} times this {@code quantile} of the container's hourly peaks.
     *
     * @param pooled whether it is also at least the container's mean in the pool's busiest hours
     */
    public record Formula(double quantile, double factor, boolean pooled) {}

    Formula of(ResourceName resource) {
        return resource == CPU ? cpu : memory;
    }
}
