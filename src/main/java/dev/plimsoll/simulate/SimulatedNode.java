package dev.plimsoll.simulate;

import dev.plimsoll.model.NodeInfo;
import java.time.Instant;

/** A node, and what its pods used in the interval that was last measured, in millicores and bytes. */
final class SimulatedNode {
    NodeInfo info;
    int pods;
    Instant emptySince;
    double cpu;
    double memory;

    SimulatedNode(NodeInfo info, Instant now) {
        this.info = info;
        emptySince = now;
    }
}
