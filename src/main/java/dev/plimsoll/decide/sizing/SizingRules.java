package dev.plimsoll.decide.sizing;

import static dev.plimsoll.model.ResourceName.CPU;

import dev.plimsoll.model.ResourceName;

/** How sizes follow from a week of use. */
public record SizingRules(Formula cpu, Formula memory) {
    /**
     * Sizes that add up to the pool's peak, and not to the sum of its pods' peaks. CPU can be shared, so a pod's own bursts
     * count only if they fill a fifth of its hours. Memory cannot, and never goes below the pod's own peak.
     */
    public static final SizingRules POOLED =
            new SizingRules(new Formula(0.8, 1, 1 / 0.95), new Formula(1, 1, 1 / 0.95));

    /** What recommenders usually give: the 95th percentile of CPU, and memory's peak with 15 % to spare. */
    public static final SizingRules EACH_ALONE = new SizingRules(new Formula(0.95, 1, 0), new Formula(1, 1.15, 0));

    /**
     * A size is the larger of two amounts.
     *
     * @param ownFactor times this {@code quantile} of the container's hourly peaks is one
     * @param pooledFactor times its mean in the pool's busiest hours is the other
     */
    public record Formula(double quantile, double ownFactor, double pooledFactor) {}

    Formula of(ResourceName resource) {
        return resource == CPU ? cpu : memory;
    }
}
