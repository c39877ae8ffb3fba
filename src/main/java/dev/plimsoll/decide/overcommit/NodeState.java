package dev.plimsoll.decide.overcommit;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.decide.overcommit.load.NodeLoad;
import dev.plimsoll.decide.overcommit.load.PoolWeek;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of one node.
 *
 * @param recorded the node as it last was with a complete size record, for as long as it needs one
 * @param loads of the resources whose ratio follows load
 * @param staticCpuManager whether it has shown that it runs one. The rejected pod or the agent that showed it will go
 */
public record NodeState(
        NodeInfo node,
        @Nullable NodeInfo recorded,
        Size requested,
        DaemonSetRoom daemonSets,
        Map<ResourceName, NodeLoad> loads,
        boolean staticCpuManager) {
    static NodeState unseen(NodeInfo node) {
        return new NodeState(node, null, Size.ZERO, DaemonSetRoom.NONE, Map.of(), false);
    }

    /**
     * Takes in a later snapshot. Taking in the same one twice changes nothing.
     *
     * @param unscheduled the DaemonSet pods that wait for this node
     * @param rejectedPod whether its CPU manager has rejected one
     */
    NodeState next(
            NodeInfo now,
            ClusterSnapshot cluster,
            OvercommitInputs inputs,
            Map<ResourceName, PoolWeek> pool,
            List<PodInfo> unscheduled,
            boolean rejectedPod) {
        Size requests = cluster.requestedOn(now.name());
        NodeState next = new NodeState(
                now,
                lastRecorded(now),
                requests,
                daemonSets.next(cluster.podsOn(now.name()), unscheduled, cluster.now(), inputs.daemonSetGrace()),
                nextLoads(now, requests, cluster, inputs, pool),
                staticCpuManager || rejectedPod || AgentReport.pinsCpus(now, inputs));
        return next.equals(this) ? this : next;
    }

    NodeState withRecordOf(NodeInfo written) {
        return new NodeState(node, lastRecorded(written), requested, daemonSets, loads, staticCpuManager);
    }

    private @Nullable NodeInfo lastRecorded(NodeInfo now) {
        if (lostRecord(now)) {
            return recorded;
        }
        return SizeRecord.complete(now) ? now : null;
    }

    boolean lostRecord(NodeInfo now) {
        return recorded != null && SizeRecord.lost(recorded, now);
    }

    private Map<ResourceName, NodeLoad> nextLoads(
            NodeInfo now,
            Size requests,
            ClusterSnapshot cluster,
            OvercommitInputs inputs,
            Map<ResourceName, PoolWeek> pool) {
        OvercommitConfig config = inputs.configOf(now);
        if (config == null || config.dynamic().isEmpty()) {
            return Map.of();
        }
        Map<ResourceName, NodeLoad> next = new EnumMap<>(ResourceName.class);
        config.dynamic().forEach((resource, dynamic) -> {
            NodeLoad before = requireNonNullElse(loads.get(resource), NodeLoad.empty(resource, cluster.now()));
            PoolWeek week = pool.getOrDefault(resource, PoolWeek.UNKNOWN);
            NodeLoad load = before.with(before.week().next(cluster, now, resource, week, dynamic.targetLoad()));
            double share = (double) resource.of(requests) / Math.max(1, resource.of(now.real()));
            next.put(
                    resource,
                    cluster.reading(resource.metric(), now.name())
                            .filter(load::isNews)
                            .map(reading -> load.with(reading, share, SizeRecord.ratio(now, resource), inputs.timing()))
                            .orElse(load));
        });
        return next;
    }

    /** Whether its annotation is still to be written. */
    boolean learntStaticCpuManager() {
        return staticCpuManager && CpuManagerPolicy.annotatedOn(node) == CpuManagerPolicy.UNKNOWN;
    }
}
