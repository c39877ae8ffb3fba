package dev.plimsoll.feature.evaluation.queue;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides when keys that keep being touched are due: once all has been quiet for a moment, or when a key has run out of
 * patience. Patience doubles while the touching goes on, so that one change is prompt and a burst costs a few runs.
 * Times are in milliseconds; the caller locks.
 */
final class Debouncer<K> {
    static final long QUIET = 150;
    static final long FIRST_PATIENCE = 400;
    static final long LAST_PATIENCE = 3200;
    private static final long CALM = 1000;

    private record Release(long at, long patience) {}

    private record Wait(long since, long patience) {}

    private final Map<K, Wait> waiting = new LinkedHashMap<>();
    private final Map<K, Release> released = new HashMap<>();
    private long lastTouch;

    void touch(K key, long now) {
        lastTouch = now;
        if (!waiting.containsKey(key)) {
            Release last = released.remove(key);
            boolean busy = last != null && now - last.at() < CALM;
            waiting.put(
                    key,
                    new Wait(
                            now, last != null && busy ? Math.min(2 * last.patience(), LAST_PATIENCE) : FIRST_PATIENCE));
        }
    }

    List<K> takeDue(long now) {
        released.values().removeIf(release -> now - release.at() >= CALM);
        List<K> due = new ArrayList<>();
        waiting.forEach((key, wait) -> {
            if (now - lastTouch >= QUIET || now - wait.since() >= wait.patience()) {
                due.add(key);
                released.put(key, new Release(now, wait.patience()));
            }
        });
        due.forEach(waiting::remove);
        return due;
    }

    boolean idle() {
        return waiting.isEmpty();
    }
}
