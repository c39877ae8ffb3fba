package dev.plimsoll.feature.rebalance.explain;

import dev.plimsoll.decide.relief.MemoryRelief;
import dev.plimsoll.decide.relief.Relief;
import dev.plimsoll.explanation.Explainer;
import dev.plimsoll.explanation.NodeFindings;
import dev.plimsoll.explanation.PodFindings;
import dev.plimsoll.feature.rebalance.RebalanceFeature;
import dev.plimsoll.feature.rebalance.Rebalancing;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.runtime.config.Settings;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;

/** Whether pods are being moved off a node, and whether one pod is about to be. */
@ApplicationScoped
public class RebalanceExplainer implements Explainer {
    private final Rebalancing rebalancing;
    private final boolean enabled;

    RebalanceExplainer(Rebalancing rebalancing, Settings settings) {
        this.rebalancing = rebalancing;
        enabled = settings.enabled(RebalanceFeature.NAME);
    }

    @Override
    public void explain(ClusterSnapshot cluster, NodeInfo node, NodeFindings findings) {
        for (Relief relief : about(cluster, node.name())) {
            String since = relief.hotSince(node.name())
                    .map(time -> " (hot since " + time.truncatedTo(ChronoUnit.SECONDS) + ")")
                    .orElse("");
            findings.moves.add(
                    relief.name() + ": " + relief.verdict(node.name()).message() + since);
            if (relief.name().equals(MemoryRelief.NAME)) {
                findings.taint(NodeTaint.LOW_MEMORY, node, "it is running out of real memory");
            }
        }
    }

    @Override
    public void explain(ClusterSnapshot cluster, PodInfo pod, PodFindings findings) {
        String uncovered = enabled ? "no Rebalancer names the pod's policy" : "rebalancing is turned off (--features)";
        findings.move = about(cluster, pod.nodeName()).stream()
                .filter(relief -> relief.covers(pod))
                .map(relief -> relief.verdict(pod))
                .min(Comparator.comparing(verdict -> !verdict.evictable()))
                .map(verdict -> verdict.evictable()
                        ? "due to be moved, and " + verdict.destination() + " has room: " + verdict.message()
                        : "not being moved: " + verdict.message())
                .orElse("not being moved: " + uncovered);
    }

    /** Every Rebalancer, and memory relief while the node is short of memory. */
    private List<Relief> about(ClusterSnapshot cluster, String node) {
        return (enabled ? rebalancing.preview(cluster) : List.<Relief>of())
                .stream()
                        .filter(relief -> !relief.name().equals(MemoryRelief.NAME)
                                || relief.hotSince(node).isPresent())
                        .toList();
    }
}
