package dev.plimsoll.decide.packing;

import dev.plimsoll.decide.Decider;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.model.ClusterSnapshot;

/**
 * Closes a node whose use nears its real size, and takes from one that stays hot the fewest pods that cure it. If they
 * have nowhere to go it first gets room.
 */
public final class BusyNodeDecider implements Decider<PackingConfig, BusyNodes> {
    @Override
    public Decision<BusyNodes> decide(ClusterSnapshot cluster, PackingConfig config, BusyNodes last) {
        return new BusyNodePass(cluster, config, last).decide();
    }
}
