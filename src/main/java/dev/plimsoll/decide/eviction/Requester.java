package dev.plimsoll.decide.eviction;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import java.util.List;
import java.util.function.Predicate;

/** Something that asks for evictions. {@link EvictionPlanner} holds every one of them to the same rules. */
public interface Requester {
    /** Names its history and its metrics. */
    String name();

    int maxPerMinute();

    /** Whether it would ever ask for this pod. */
    boolean covers(PodInfo pod);

    /** The nodes that the pod's scheduler would still offer after calling its extender. */
    Predicate<NodeInfo> extender(PodInfo pod);

    /** Whether it wants the pod on that node, to which {@code arriving} are already on their way. */
    boolean accepts(NodeInfo destination, PodInfo pod, List<PodInfo> arriving);
}
