package dev.plimsoll.feature.placement;

import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import java.time.Instant;

/** A pod that came to a node, or is expected to, and the load that it is counted with. */
record Arrival(String node, Instant at, Size size) {
    // What the scheduler itself assumes of a pod that requests nothing.
    private static final Size UNSPECIFIED = new Size(100, 200L << 20);

    static Arrival of(PodInfo pod, String node, Instant at) {
        Size requests = pod.requests();
        return new Arrival(
                node,
                at,
                requests.cpuMillis() > 0 && requests.memoryBytes() > 0
                        ? requests
                        : new Size(
                                requests.cpuMillis() > 0 ? requests.cpuMillis() : UNSPECIFIED.cpuMillis(),
                                requests.memoryBytes() > 0 ? requests.memoryBytes() : UNSPECIFIED.memoryBytes()));
    }
}
