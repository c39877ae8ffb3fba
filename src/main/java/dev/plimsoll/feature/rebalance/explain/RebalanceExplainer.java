package dev.plimsoll.feature.rebalance.explain;

import dev.plimsoll.decide.eviction.EvictionVerdict;
import dev.plimsoll.decide.relief.MemoryRelief;
import dev.plimsoll.explanation.Explainer;
import dev.plimsoll.explanation.NodeFindings;
import dev.plimsoll.explanation.PodFindings;
import dev.plimsoll.feature.rebalance.Rebalancing;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import jakarta.enterprise.context.ApplicationScoped;

/** Whether pods are being moved off a node, and whether one pod is about to be. */
@ApplicationScoped
public class RebalanceExplainer implements Explainer {
    private final Rebalancing rebalancing;

    RebalanceExplainer(Rebalancing rebalancing) {
        this.rebalancing = rebalancing;
    }

    @Override
    public void explain(ClusterSnapshot cluster, NodeInfo node, NodeFindings findings) {
        for (Rebalancing.NodeView view : rebalancing.node(node.name())) {
            findings.moves.add(view.rebalancer() + ": " + view.verdict().message()
                    + (view.hotSince() == null ? "" : " (hot since " + view.hotSince() + ")"));
            if (view.rebalancer().equals(MemoryRelief.NAME)) {
                findings.taint(NodeTaint.LOW_MEMORY, node, "it is running out of real memory");
            }
        }
    }

    @Override
    public void explain(ClusterSnapshot cluster, PodInfo pod, PodFindings findings) {
        EvictionVerdict verdict = rebalancing.verdict(pod);
        findings.move = verdict.evictable()
                ? "due to be moved, and " + verdict.destination() + " has room: " + verdict.message()
                : "not being moved: " + verdict.message();
    }
}
