package dev.plimsoll.runtime.loop;

import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.lease.Freshness;
import java.util.Optional;

/**
 * A feature or service with a life of its own; any bean of this type is found and run. It gets one thread, on which a
 * pass is {@link #observe} and then, for the lease holder, {@link #reconcile}. Passes come every period, on becoming
 * the leader, and soon after a wake. Clean up in {@code @PreDestroy}; watches are closed for you.
 */
public interface Controller {
    /** For logs, metrics and the readiness route. */
    String name();

    boolean enabled(Settings settings);

    /**
     * Opens watches, and must not block. Controllers start in no set order.
     *
     * @param wake asks for a pass; cheap, and many calls become one pass
     */
    void start(Runnable wake);

    /** False while something else wakes it every period, so that it does not do the same work twice. */
    default boolean needsTick() {
        return true;
    }

    /** What this replica still lacks to answer requests, if anything. */
    default Optional<String> waitingFor() {
        return Optional.empty();
    }

    /** The part of a pass that every replica runs, ready or not. */
    default void observe() {}

    /** The writing part, run only when ready. Under {@code --dry-run} it runs too, and its plans are logged. */
    default void reconcile() {}

    /**
     * This replica led, is stopping, and no other has taken over: say so wherever a status would go on looking current
     * (see {@link Freshness}). The lease is gone, so write with {@code ensureOnAnyReplica} and a resourceVersion. It runs
     * on a thread of its own, and the process ends after a few seconds whether or not it has returned.
     */
    default void lastLeaderStopped() {}
}
