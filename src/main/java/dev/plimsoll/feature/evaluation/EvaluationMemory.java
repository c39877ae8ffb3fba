package dev.plimsoll.feature.evaluation;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Memory that several holders share, and the choice of who must give theirs up when it runs out. */
public final class EvaluationMemory<K> {
    private static final int LARGE_FRACTION = 8;

    private final long limit;
    private final Map<K, Long> shares = new HashMap<>();
    /** Those with over an eighth of the limit, in the order in which they got that far. */
    private final Deque<K> large = new ArrayDeque<>();

    private long total;

    public EvaluationMemory(long limit) {
        this.limit = limit;
    }

    /**
     * Returns the holders that must now let go of everything, which may include this one. The latest to have become large
     * goes first, so that a greedy newcomer takes nothing from those that fitted before it. If none is large, the largest
     * goes, so that there is always room for a small one.
     */
    public synchronized List<K> add(K holder, long bytes) {
        total += bytes;
        if (shares.merge(holder, bytes, Long::sum) <= limit / LARGE_FRACTION) {
            large.remove(holder);
        } else if (!large.contains(holder)) {
            large.add(holder);
        }
        List<K> evicted = new ArrayList<>();
        while (total > limit) {
            K next = large.isEmpty()
                    ? Collections.max(shares.entrySet(), Map.Entry.comparingByValue())
                            .getKey()
                    : large.getLast();
            release(next);
            evicted.add(next);
        }
        return evicted;
    }

    /** As {@link #add}, given all that the holder now has. */
    public synchronized List<K> set(K holder, long bytes) {
        return add(holder, bytes - shares.getOrDefault(holder, 0L));
    }

    public synchronized void release(K holder) {
        total -= requireNonNullElse(shares.remove(holder), 0L);
        large.remove(holder);
    }

    public synchronized long total() {
        return total;
    }

    @Override
    public String toString() {
        return limit >= 1 << 20 ? (limit >> 20) + "Mi" : limit + " bytes";
    }
}
