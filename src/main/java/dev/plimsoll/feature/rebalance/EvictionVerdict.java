package dev.plimsoll.feature.rebalance;

import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/**
 * What rebalancing makes of a pod or a node.
 *
 * @param message for people; it holds no reading, so it stays the same while the cause does
 * @param destination for an evictable pod, a node that could take it; the scheduler makes the real choice
 */
@RegisterForReflection
public record EvictionVerdict(
        EvictionReason reason, String message, @Nullable String destination) {
    static EvictionVerdict of(EvictionReason reason) {
        return new EvictionVerdict(reason, reason.text(), null);
    }

    static EvictionVerdict of(EvictionReason reason, String detail) {
        return new EvictionVerdict(reason, reason.text() + ": " + detail, null);
    }

    static EvictionVerdict movableTo(String node) {
        return new EvictionVerdict(EvictionReason.EVICTABLE, EvictionReason.EVICTABLE.text(), node);
    }

    public boolean evictable() {
        return reason == EvictionReason.EVICTABLE;
    }
}
