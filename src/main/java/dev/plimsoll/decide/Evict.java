package dev.plimsoll.decide;

import dev.plimsoll.api.Move;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import java.time.Instant;
import java.util.List;

/**
 * Evicts a pod, through the one eviction path. If that fails, the later evictions from the same node are dropped.
 *
 * @param requester whose history and rate limit it counts in
 * @param countsOn pods that must all pass a dry run first, as evicting only some of them would be in vain
 * @param replicas and {@code excess}: as in a {@link Move}
 */
public record Evict(PodInfo pod, String why, String requester, List<PodInfo> countsOn, int replicas, double excess)
        implements Action {
    @Override
    public ObjectRef target() {
        return pod.ref();
    }

    public Move move(Instant now) {
        return Move.begin(pod, replicas, excess, now);
    }
}
