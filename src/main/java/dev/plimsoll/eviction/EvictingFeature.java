package dev.plimsoll.eviction;

import dev.plimsoll.decide.eviction.EvictionHistory;

/** What the eviction path needs of a feature that evicts. A requester is one of its objects with a rate limit of its own. */
public interface EvictingFeature {
    String name();

    /** Whether the watches that its decisions rest on, beside those of nodes and pods, are up to date. */
    boolean current();

    /** As it was last stored. */
    EvictionHistory history(String requester);

    /** Returns whether it is now stored in the cluster. */
    boolean store(String requester, EvictionHistory history);

    /** {@code result} is {@code evicted} or {@code denied}. */
    void count(String requester, String result);
}
