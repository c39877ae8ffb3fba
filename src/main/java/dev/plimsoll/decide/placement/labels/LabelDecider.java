package dev.plimsoll.decide.placement.labels;

import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Decider;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.placement.NodeMark;
import dev.plimsoll.decide.placement.NodeRows;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Decides which labels and taint each node should have. */
public final class LabelDecider implements Decider<LabelConfig, LabelState> {
    private final Set<String> types;

    /** Only strategies of these types are run. The marks of any other stay as they are. */
    public LabelDecider(Set<String> types) {
        this.types = types;
    }

    @Override
    public Decision<LabelState> decide(ClusterSnapshot cluster, LabelConfig config, LabelState last) {
        LabelPass pass = new LabelPass(config, types, last);
        NodeRows rows = config.readings().nodes();
        List<List<NodeMark>> desired = pass.desiredByRow();
        List<Action> actions = new ArrayList<>();
        List<NodeInfo> unsettled = new ArrayList<>();
        List<TaintCap.HotNode> hot = new ArrayList<>();
        for (int row = 0; row < rows.count(); row++) {
            NodeInfo node = cluster.nodes().get(rows.name(row));
            if (node != null && !pass.carriesJust(node, desired.get(row))) {
                unsettled.add(node);
                pass.relabel(node, desired.get(row)).ifPresent(actions::add);
                boolean tainted = NodeTaint.HOT.isOn(node);
                if (desired.get(row).contains(NodeMark.TAINT) || (tainted && pass.stays(node.name(), NodeMark.TAINT))) {
                    hot.add(new TaintCap.HotNode(node.name(), tainted, pass.excess(row)));
                }
            }
        }
        int most = (int) (cluster.nodes().size() * config.maxTaintedPercent() / 100 + 1e-6);
        TaintCap cap = TaintCap.choose(hot, most, last.outrankedSince(), cluster.now());
        for (NodeInfo node : unsettled) {
            boolean tainted = cap.tainted().contains(node.name());
            if (!NodeTaint.HOT.isAsWanted(node, tainted)) {
                String why = tainted ? "it violates dontschedule" : "it has cooled, or others are hotter";
                actions.add(new SetTaint(node, NodeTaint.HOT, tainted, why));
            }
        }
        return new Decision<>(actions, pass.state(hot.size() - cap.tainted().size(), cap), List.of());
    }
}
