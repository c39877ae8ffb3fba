package dev.plimsoll.rebalance;

import io.quarkus.runtime.annotations.RegisterForReflection;
import org.jspecify.annotations.Nullable;

/**
 * What rebalancing makes of a pod or a node.
 *
 * @param message for people; it holds no reading, so it stays the same while the cause does
 * @param destination for an evictable pod, a node that could take it; the scheduler makes the real choice
 */
@RegisterForReflection
public record Verdict(
        Reason reason, String message, @Nullable String destination) {
    static Verdict of(Reason reason) {
        return new Verdict(reason, reason.text(), null);
    }

    static Verdict of(Reason reason, String detail) {
        return new Verdict(reason, reason.text() + ": " + detail, null);
    }

    static Verdict movableTo(String node) {
        return new Verdict(Reason.EVICTABLE, Reason.EVICTABLE.text(), node);
    }

    public boolean evictable() {
        return reason == Reason.EVICTABLE;
    }
}
