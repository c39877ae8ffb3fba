package dev.plimsoll.feature.evaluation.watch;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Which watch each selector reads. Each is as narrow as its selector, unless a wider one is there anyway. */
final class WatchPlan {
    static final int MOST_FILTERED = 200;
    static final int MOST_WATCHES = 500;

    private WatchPlan() {}

    /**
     * Maps each key to that of its watch. Late keys give up their filters to share one, and the latest may get none.
     *
     * @param needs the most deserving first
     * @param canShare whether the watch of the first key can stand in for that of the narrower second one
     */
    static Map<WatchKey, WatchKey> of(Collection<WatchKey> needs, BiPredicate<WatchKey, WatchKey> canShare) {
        Map<WatchKey, WatchKey> admitted = new HashMap<>();
        Set<WatchKey> watches = new HashSet<>();
        for (WatchKey need : needs) {
            WatchKey key = watches.size() < MOST_FILTERED || watches.contains(need) ? need : need.unfiltered();
            if (watches.size() < MOST_WATCHES) {
                watches.add(key);
            }
            Stream.of(key, key.everywhere())
                    .filter(watches::contains)
                    .findFirst()
                    .ifPresent(watch -> admitted.put(need, watch));
        }
        admitted.replaceAll((need, own) -> Stream.of(own.everywhere(), own.unfiltered())
                .filter(wider -> watches.contains(wider) && canShare.test(wider, own))
                .findFirst()
                .orElse(own));
        return admitted;
    }
}
