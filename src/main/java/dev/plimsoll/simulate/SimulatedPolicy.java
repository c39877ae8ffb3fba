package dev.plimsoll.simulate;

import dev.plimsoll.decide.Action;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** What runs in the simulated cluster besides the scheduler and the autoscaler. It sees only snapshots. */
public interface SimulatedPolicy {
    /** Of every node. */
    default Map<String, String> nodeLabels() {
        return Map.of();
    }

    /** A new pod, as admission leaves it. */
    default PodInfo admit(ClusterSnapshot cluster, PodInfo pod) {
        return pod;
    }

    List<Action> pass(ClusterSnapshot cluster);

    /** Whether a pass a minute later may do something even with no new reading. */
    default boolean waiting(Instant now) {
        return false;
    }
}
