package dev.plimsoll.feature.evaluation.queue;

import dev.plimsoll.model.Backoff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides when keys that keep being touched are due: once all has been quiet for a moment, or when a key has waited its
 * longest. That wait doubles while the touching goes on, so that one change is prompt and a burst costs a few runs.
 * Times are in milliseconds; the caller locks.
 */
final class Debouncer<K> {
    static final long QUIET = 150;
    static final Backoff LONGEST_WAIT = new Backoff(Duration.ofMillis(400), Duration.ofMillis(3200));
    private static final long END_OF_BURST = 1000;

    /** When a key began to wait or was released, and which of its runs in this burst that is. */
    private record Round(long at, int number) {}

    private final Map<K, Round> waiting = new LinkedHashMap<>();
    private final Map<K, Round> released = new HashMap<>();
    private long lastTouch;

    void touch(K key, long now) {
        lastTouch = now;
        if (!waiting.containsKey(key)) {
            Round last = released.remove(key);
            waiting.put(key, new Round(now, last != null && now - last.at() < END_OF_BURST ? last.number() + 1 : 1));
        }
    }

    List<K> takeDue(long now) {
        released.values().removeIf(round -> now - round.at() >= END_OF_BURST);
        List<K> due = new ArrayList<>();
        waiting.forEach((key, round) -> {
            if (now - lastTouch >= QUIET
                    || now - round.at() >= LONGEST_WAIT.after(round.number()).toMillis()) {
                due.add(key);
                released.put(key, new Round(now, round.number()));
            }
        });
        due.forEach(waiting::remove);
        return due;
    }

    boolean idle() {
        return waiting.isEmpty();
    }
}
