package dev.plimsoll.feature.rebalance;

import dev.plimsoll.api.Move;
import dev.plimsoll.model.PodInfo;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The one way to evict a pod: the planner's verdict, a dry run, the stored record, and only then the eviction. */
final class EvictionPath {
    enum Result {
        EVICTED,
        /** The planner does not let the pod go now. */
        SKIPPED,
        /** What the caller planned on no longer holds. */
        FAILED
    }

    private final EvictionPlanner planner;
    private final Evictor evictor;
    private String lastAllowed = "";

    EvictionPath(EvictionPlanner planner, Evictor evictor) {
        this.planner = planner;
        this.evictor = evictor;
    }

    boolean stopped() {
        return evictor.stopped();
    }

    /** A dry run, as a real eviction that a guard denies would start its {@code maxWait}. */
    boolean allowed(Requester requester, PodInfo pod) {
        boolean allowed = pod.uid().equals(lastAllowed) || evictor.dryRun(requester, pod);
        lastAllowed = allowed ? pod.uid() : "";
        if (!allowed) {
            planner.denied(pod);
        }
        return allowed;
    }

    /**
     * @param excess how far the pod's node is over the requester's threshold
     * @param why gives the Event's text for a destination
     */
    Result evict(Requester requester, PodInfo pod, double excess, UnaryOperator<String> why) {
        String destination = planner.verdict(requester, pod).destination();
        if (destination == null) {
            return Result.SKIPPED;
        }
        int replicas =
                planner.cluster().workloads().podsOf(Workloads.nameOf(pod)).size();
        Supplier<Move> moveNow = () -> Move.begin(pod, replicas, excess, evictor.now());
        // Stored first, so that after a crash the rate limit counts one eviction too many rather than too few.
        if (evictor.stopped()
                || !allowed(requester, pod)
                || !evictor.store(planner.history(requester).with(moveNow.get()))
                || evictor.stopped()) {
            return Result.FAILED;
        }
        lastAllowed = "";
        if (!evictor.evict(requester, pod, why.apply(destination))) {
            planner.denied(pod);
            return Result.FAILED;
        }
        planner.evicted(requester, pod, destination, moveNow.get());
        return Result.EVICTED;
    }
}
