package dev.plimsoll.replay;

import java.math.BigDecimal;
import java.time.Instant;

/** Sets one node's ratio. It is told each interval's use only after that interval, so it cannot know the future. */
interface RatioPolicy {
    /** For the next interval. */
    BigDecimal ratio();

    /** {@code used} and {@code requested} are shares of the node's real size. */
    default void observe(Instant at, double used, double requested) {}
}
