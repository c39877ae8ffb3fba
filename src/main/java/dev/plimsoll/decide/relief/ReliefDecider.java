package dev.plimsoll.decide.relief;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Decider;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.Reason;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import java.util.ArrayList;
import java.util.List;

/** Taints the nodes that run out of real memory, and evicts from hot nodes the fewest pods that should cool them. */
public final class ReliefDecider implements Decider<ReliefConfig, ReliefState> {
    @Override
    public Decision<ReliefState> decide(ClusterSnapshot cluster, ReliefConfig config, ReliefState last) {
        List<Relief> reliefs = Relief.all(cluster, config, last);
        ReliefState state = new ReliefState(
                last.withHotNodes(reliefs).hot(),
                reliefs.stream().collect(toUnmodifiableMap(Relief::name, Relief::history)),
                reliefs.stream().collect(toUnmodifiableMap(Relief::name, ReliefReport::of)));
        List<Action> actions = new ArrayList<>();
        if (!config.gate().stale()) {
            config.memoryRelief().ifPresent(memory -> actions.addAll(memory.taints(cluster, reliefs.get(0))));
        }
        for (Relief relief : reliefs) {
            for (NodeRelief node : relief.nodes()) {
                if (relief.planner().rateStop(relief).isPresent()) {
                    break;
                }
                actions.addAll(node.evictions());
            }
        }
        return new Decision<>(actions, state, causes(cluster, state));
    }

    private static List<Reason> causes(ClusterSnapshot cluster, ReliefState state) {
        List<Reason> causes = new ArrayList<>();
        for (ReliefReport report : state.reports().values()) {
            for (Rebalancer.HotNode hot : report.nodes()) {
                NodeInfo node = cluster.node(hot.name()).orElseThrow();
                String cause = hot.cause();
                if (cause != null) {
                    causes.add(new Reason(node.ref(), node.uid(), true, "StaysHot", cause));
                }
            }
        }
        return causes;
    }
}
