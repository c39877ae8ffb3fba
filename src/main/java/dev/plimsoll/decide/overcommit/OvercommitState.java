package dev.plimsoll.decide.overcommit;

import dev.plimsoll.decide.overcommit.load.PoolWeek;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.ResourceName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that one pass leaves for the next. Nothing in it is changed afterwards. A restart loses it, and then goes by the
 * record on each node.
 *
 * @param nodes and {@code decisions}: by name, for the nodes that overcommit concerns
 * @param unsettled the nodes that are not yet as they were decided
 * @param staticPools the pools in which a node runs the static CPU manager
 * @param stepDowns and {@code oversizedPods} and {@code weeks}: by pool
 */
public record OvercommitState(
        Map<String, NodeState> nodes,
        Map<String, NodeDecision> decisions,
        Set<String> unsettled,
        Set<String> staticPools,
        Map<String, StepDown> stepDowns,
        Map<String, List<OversizedPod>> oversizedPods,
        Map<String, Map<ResourceName, PoolWeek>> weeks) {
    public static final OvercommitState EMPTY =
            new OvercommitState(Map.of(), Map.of(), Set.of(), Set.of(), Map.of(), Map.of(), Map.of());

    /** Whether overcommit has any business with a node. All others are left alone, whatever they carry. */
    public boolean concerns(NodeInfo node, OvercommitInputs inputs) {
        return inputs.configOf(node) != null
                || SizeRecord.byPlimsoll(node)
                || NodeTaint.OVER_TARGET.isOn(node)
                || (!SizeRecord.poolOf(node).isEmpty() && SizeRecord.inflated(node))
                || of(node).lostRecord(node);
    }

    NodeState of(NodeInfo node) {
        NodeState last = nodes.get(node.name());
        return last != null && last.node().uid().equals(node.uid()) ? last : NodeState.unseen(node);
    }

    Map<ResourceName, PoolWeek> weekOf(NodeInfo node) {
        return weeks.getOrDefault(SizeRecord.poolOf(node), Map.of());
    }

    /** Whether some node has a dynamic ratio, which goes by the workloads' history. */
    public boolean needsHistory() {
        return !weeks.isEmpty();
    }

    public StepDown stepDown(String pool) {
        return stepDowns.getOrDefault(pool, StepDown.UNPLANNED);
    }

    /** What is known of one node is assumed of its pool. */
    public CpuManagerPolicy cpuManager(NodeInfo node) {
        CpuManagerPolicy annotated = CpuManagerPolicy.annotatedOn(node);
        return annotated == CpuManagerPolicy.UNKNOWN && staticPools.contains(SizeRecord.poolOf(node))
                ? CpuManagerPolicy.STATIC
                : annotated;
    }

    /** With the records of nodes that have just been written, in case they are lost before the next pass sees them. */
    public OvercommitState afterWriting(List<NodeInfo> written) {
        Map<String, NodeState> next = new HashMap<>(nodes);
        written.forEach(node -> next.put(node.name(), of(node).withRecordOf(node)));
        return new OvercommitState(next, decisions, unsettled, staticPools, stepDowns, oversizedPods, weeks);
    }

    /** The metrics that the next pass will read. A node that waits to step down needs both. */
    public Set<String> metrics() {
        Set<String> metrics = new HashSet<>();
        for (NodeDecision decision : decisions.values()) {
            for (ResourceName resource : ResourceName.values()) {
                ResourceDecision decided = decision.of(resource);
                if (decided.dynamic() || decided.realtimeCap() != null || decision.waitsToStepDown()) {
                    metrics.add(resource.metric());
                }
            }
        }
        return metrics;
    }
}
