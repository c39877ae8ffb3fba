package dev.plimsoll.explanation;

import dev.plimsoll.explanation.NodeSummary.Load;
import dev.plimsoll.explanation.NodeSummary.Risk;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.ResourceName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the features have said of a node so far, in one request. See {@link NodeSummary} and {@link NodeExplanation}. */
public final class NodeFindings {
    /** Only draws the eye to a node that no policy covers; nothing acts on it. */
    private static final double FULL = 0.9;

    public @Nullable String config;
    public final List<Risk> risks = new ArrayList<>();
    public final List<NodeExplanation.Ratio> ratios = new ArrayList<>();
    public final List<NodeExplanation.LabelOrTaint> marks = new ArrayList<>();
    public final List<NodeExplanation.PolicyVerdict> policies = new ArrayList<>();
    public final List<String> moves = new ArrayList<>();

    /** Says why the node has the taint, or is about to get it. */
    public void taint(NodeTaint taint, NodeInfo node, String reason) {
        marks.add(new NodeExplanation.LabelOrTaint(taint.toString(), taint.isOn(node), reason));
    }

    /** Adds the taints of Plimsoll's that the node has and that no feature has given a reason for. */
    public void addOtherTaints(NodeInfo node) {
        NodeTaint.on(node).stream()
                .filter(taint -> marks.stream().noneMatch(mark -> mark.mark().equals(taint.toString())))
                .forEach(taint -> taint(taint, node, "no longer called for"));
    }

    /** With the risks that are no feature's. */
    public NodeSummary summary(ClusterSnapshot cluster, NodeInfo node) {
        List<Risk> all = new ArrayList<>(risks);
        if (!node.ready()) {
            all.add(0, new Risk("NotReady", "the node is not Ready"));
        }
        Load cpu = load(cluster, node, ResourceName.CPU);
        Load memory = load(cluster, node, ResourceName.MEMORY);
        risk("CPU", cpu).ifPresent(all::add);
        risk("memory", memory).ifPresent(all::add);
        return new NodeSummary(
                node.name(), node.ready(), cluster.podsOn(node.name()).size(), cpu, memory, config, all);
    }

    private static Load load(ClusterSnapshot cluster, NodeInfo node, ResourceName resource) {
        long real = resource.of(node.real());
        return new Load(
                real,
                resource.of(node.advertised()),
                resource.of(cluster.requestedOn(node.name())),
                cluster.reading(resource.metric(), node.name())
                        .map(percent -> Math.round(percent.approximate() * real / 100))
                        .orElse(null));
    }

    private static Optional<Risk> risk(String resource, Load load) {
        if (load.usedShare() >= FULL) {
            return Optional.of(
                    new Risk("Full", "it uses " + Math.round(100 * load.usedShare()) + "% of its real " + resource));
        }
        return load.used() == null && load.advertised() > load.real()
                ? Optional.of(new Risk("NoReadings", "its " + resource + " is overcommitted, and has no fresh reading"))
                : Optional.empty();
    }
}
