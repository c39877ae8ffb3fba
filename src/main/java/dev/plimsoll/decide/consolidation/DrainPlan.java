package dev.plimsoll.decide.consolidation;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import java.util.List;
import java.util.Optional;

/**
 * Where a node's pods could go.
 *
 * @param moves in order, the largest pod first; empty if there is a blocker
 * @param displaced those of the moved pods that must first leave one other node, to make a gap for a large one
 */
public record DrainPlan(List<Placement> moves, List<PodInfo> displaced, Optional<DrainBlocker> blocker) {
    public record Placement(PodInfo pod, NodeInfo node) {}

    static DrainPlan blocked(DrainBlocker.Limit limit, String message) {
        return new DrainPlan(List.of(), List.of(), Optional.of(new DrainBlocker(limit, message)));
    }
}
