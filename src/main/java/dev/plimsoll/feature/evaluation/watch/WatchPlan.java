package dev.plimsoll.feature.evaluation.watch;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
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
    /** Of one kind. An object arrives on all of its watches at once, before the memory that they share can refuse it. */
    static final int MOST_OVERLAPPING = 16;

    private WatchPlan() {}

    /**
     * Maps each key to that of its watch. Late keys give up their filters to share one, and the latest may get none.
     *
     * @param needs in order of priority
     * @param canShare whether the watch of the first key can stand in for that of the narrower second one
     */
    static Map<WatchKey, WatchKey> of(Collection<WatchKey> needs, BiPredicate<WatchKey, WatchKey> canShare) {
        Map<WatchKey, WatchKey> admitted = new HashMap<>();
        Set<WatchKey> watches = new HashSet<>();
        SetMultimap<String, WatchKey> shapes = HashMultimap.create();
        for (WatchKey need : needs) {
            Set<WatchKey> overlapping = shapes.get(need.kind());
            if (overlapping.size() < MOST_OVERLAPPING) {
                overlapping.add(need.shape());
            }
            WatchKey key =
                    watches.size() < MOST_FILTERED && overlapping.contains(need.shape()) ? need : need.unfiltered();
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
