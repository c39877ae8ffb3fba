package dev.plimsoll.decide.overcommit.size;

import java.math.BigDecimal;

/**
 * Katalyst's arithmetic.
 *
 * @param guaranteed the amount that is pinned to pods, and so is not multiplied
 */
public record Scale(BigDecimal ratio, long guaranteed, boolean inflateCapacity) {
    private static final BigDecimal LARGEST = BigDecimal.valueOf(Long.MAX_VALUE);

    public long target(long original) {
        long pinned = Math.min(guaranteed, original);
        return BigDecimal.valueOf(original - pinned)
                .multiply(ratio)
                .add(BigDecimal.valueOf(pinned))
                .min(LARGEST)
                .longValue();
    }
}
