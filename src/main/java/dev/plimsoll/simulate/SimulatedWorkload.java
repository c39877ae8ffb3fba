package dev.plimsoll.simulate;

import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodShape;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.Workload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A workload of the trace, and its pods. */
final class SimulatedWorkload {
    final WorkloadTrace trace;
    final Workload id;
    final PodInfo.Owner owner;
    final List<Replica> replicas = new ArrayList<>();

    /** As its owner wrote it. */
    PodShape shape = SimulatedObjects.shape(Size.ZERO);

    /** One pod's use when it was last known, in millicores and bytes; negative before it has run. */
    double cpu = -1;

    double memory = -1;

    private final SplittableRandom random;

    /** One place in the workload, which pod after pod fills. */
    final class Replica {
        final int index;

        @Nullable
        PodInfo pod;

        @Nullable
        SimulatedNode node;
        /** The node that was last reported for it. */
        String reported = "";

        long restartAtMillis;

        Replica(int index) {
            this.index = index;
        }

        SimulatedWorkload workload() {
            return SimulatedWorkload.this;
        }
    }

    SimulatedWorkload(WorkloadTrace trace, long seed) {
        this.trace = trace;
        id = new Workload(SimulatedObjects.KIND, SimulatedObjects.NAMESPACE, trace.name());
        owner = new PodInfo.Owner(id.kind(), id.name(), id.name());
        // Each has its own lots, so that its restarts depend neither on the policy nor on what else the trace holds.
        random = new SplittableRandom(
                        new SplittableRandom(seed).nextLong() + trace.name().hashCode())
                .split();
    }

    Replica addReplica() {
        replicas.add(new Replica(replicas.size()));
        return replicas.get(replicas.size() - 1);
    }

    long drawLifetimeMillis(Duration mean) {
        return (long) (-Math.log(1 - random.nextDouble()) * mean.toMillis());
    }
}
