package dev.plimsoll.feature.rebalance;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import java.util.List;

/** A feature that asks for evictions. {@link EvictionPlanner} holds every one of them to the same rules. */
interface Requester {
    /** Names its history and its metrics. */
    String name();

    int maxPerMinute();

    /** Whether it would ever ask for this pod. */
    boolean covers(PodInfo pod);

    /** Whether it wants the pod on that node, to which {@code arriving} are already on their way. */
    boolean accepts(NodeInfo destination, PodInfo pod, List<PodInfo> arriving);
}
