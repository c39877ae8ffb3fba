package dev.plimsoll.decide.eviction;

import org.jspecify.annotations.Nullable;

/**
 * Whether a pod may be evicted, or any pod of a node.
 *
 * @param message for people; it holds no reading, so it stays the same while the cause does
 * @param destination for an evictable pod, a node that could take it; the scheduler makes the real choice
 */
public record EvictionVerdict(
        EvictionReason reason, String message, @Nullable String destination) {
    public static EvictionVerdict of(EvictionReason reason) {
        return new EvictionVerdict(reason, reason.text(), null);
    }

    public static EvictionVerdict of(EvictionReason reason, String detail) {
        return new EvictionVerdict(reason, reason.text() + ": " + detail, null);
    }

    static EvictionVerdict movableTo(String node) {
        return new EvictionVerdict(EvictionReason.EVICTABLE, EvictionReason.EVICTABLE.text(), node);
    }

    public boolean evictable() {
        return reason == EvictionReason.EVICTABLE;
    }
}
