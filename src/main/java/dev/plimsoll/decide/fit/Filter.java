package dev.plimsoll.decide.fit;

/** A filter of the scheduler that can reject a node. The cheapest to check come first. */
public enum Filter {
    UNSCHEDULABLE,
    /** The node selector and the required node affinity. */
    NODE_AFFINITY,
    TAINTS,
    POD_COUNT,
    RESOURCES,
    HOST_PORTS,
    POD_AFFINITY,
    /** The pod's own, or that of a pod which is there already. */
    POD_ANTI_AFFINITY,
    TOPOLOGY_SPREAD
}
