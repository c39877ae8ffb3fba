package dev.plimsoll.runtime.config;

import java.util.Locale;

/** What {@code --features} can turn on. */
public enum Feature {
    PLACEMENT,
    OVERCOMMIT,
    REBALANCE,
    GUARD,
    EVALUATION,
    RESOURCESETS;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
