package dev.plimsoll.simulate;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Evict;
import dev.plimsoll.decide.RequestNode;
import dev.plimsoll.decide.ResizePod;
import dev.plimsoll.decide.SetNodeSize;
import dev.plimsoll.decide.SetTaint;
import dev.plimsoll.decide.consolidation.DrainPlanner;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.simulate.SimulatedWorkload.Replica;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The API server, the workloads' controllers, the scheduler and the autoscaler of a simulation. */
final class SimulatedCluster {
    /** From a Pending pod to a Ready node, as with a quick autoscaler. */
    private static final Duration NODE_START = Duration.ofMinutes(1);

    /** Cluster Autoscaler's default for an unneeded node. */
    private static final Duration EMPTY_FOR = Duration.ofMinutes(10);

    private final Size nodeSize;
    private final SimulatedPolicy policy;
    private final StockScheduler scheduler = new StockScheduler();
    private final Map<String, SimulatedNode> nodes = new LinkedHashMap<>();
    private final Map<String, Replica> byPodName = new HashMap<>();
    private final Set<Replica> pending = new LinkedHashSet<>();
    private ClusterSnapshot snapshot;
    private int nodesStarting;
    private Instant startedBy = Instant.MIN;
    private long nodesMade;
    private long podsMade;

    SimulatedCluster(Size nodeSize, SimulatedPolicy policy, Instant start) {
        this.nodeSize = nodeSize;
        this.policy = policy;
        snapshot = ClusterSnapshot.empty(start);
    }

    ClusterSnapshot snapshot() {
        return snapshot;
    }

    void update(UnaryOperator<ClusterSnapshot> change) {
        snapshot = change.apply(snapshot);
    }

    Collection<SimulatedNode> nodes() {
        return nodes.values();
    }

    Replica replicaOf(PodInfo pod) {
        return requireNonNull(byPodName.get(pod.name()));
    }

    boolean nodesStarting() {
        return nodesStarting > 0;
    }

    /** Gives the replica a new, Pending pod, in place of any that it has. */
    void start(Replica replica) {
        stop(replica);
        SimulatedWorkload workload = replica.workload();
        PodInfo pod = SimulatedObjects.pod(workload.owner, "pod-" + ++podsMade, workload.shape, snapshot.now());
        store(replica, policy.admit(snapshot, pod));
        byPodName.put(pod.name(), replica);
        pending.add(replica);
    }

    void stop(Replica replica) {
        if (replica.pod != null) {
            snapshot = snapshot.without(replica.pod);
            byPodName.remove(replica.pod.name());
            pending.remove(replica);
        }
        if (replica.node != null && --replica.node.pods == 0) {
            replica.node.emptySince = snapshot.now();
        }
        replica.pod = null;
        replica.node = null;
    }

    void apply(Action action) {
        if (action instanceof Evict eviction) {
            start(replicaOf(eviction.pod()));
        } else if (action instanceof ResizePod resize) {
            // A rise that does not fit is deferred by the kubelet, but the scheduler counts it all the same.
            store(replicaOf(resize.pod()), resize.applied());
        } else if (action instanceof SetTaint taint) {
            change(taint.node(), node -> new SetTaint(node, taint.taint(), taint.present(), "").applied());
        } else if (action instanceof SetNodeSize size) {
            change(size.node(), node -> SimulatedObjects.resized(node, size));
        } else if (action instanceof RequestNode) {
            order(1);
        } else {
            throw new IllegalArgumentException("the simulator cannot carry out " + action);
        }
    }

    private void store(Replica replica, PodInfo pod) {
        replica.pod = pod;
        snapshot = snapshot.with(pod);
    }

    private void change(NodeInfo seen, UnaryOperator<NodeInfo> change) {
        SimulatedNode node = requireNonNull(nodes.get(seen.name()));
        node.info = change.apply(node.info);
        snapshot = snapshot.with(node.info);
    }

    /** Lets in the nodes that have started, places what is Pending, and orders nodes for the rest. */
    void schedule() {
        if (nodesStarting > 0 && !startedBy.isAfter(snapshot.now())) {
            addNodes();
        }
        if (pending.isEmpty()) {
            return;
        }
        List<NodeInfo> infos = Lists.newArrayList(Iterables.transform(nodes.values(), node -> node.info));
        List<Size> unplaced = new ArrayList<>();
        for (Replica replica : pending.stream()
                .sorted(Comparator.comparingDouble(each -> -share(each)))
                .toList()) {
            PodInfo pod = requireNonNull(replica.pod);
            // All pods of a trace have the same rules, so one that is as large as the last to fail will fail too.
            boolean hopeless =
                    !unplaced.isEmpty() && unplaced.get(unplaced.size() - 1).fitsIn(pod.requests());
            Optional<NodeInfo> chosen = hopeless ? Optional.empty() : scheduler.choose(snapshot, infos, pod);
            if (chosen.isPresent()) {
                replica.node = requireNonNull(nodes.get(chosen.get().name()));
                replica.node.pods++;
                store(replica, SimulatedObjects.bound(pod, chosen.get().name(), snapshot.now()));
                pending.remove(replica);
            } else {
                unplaced.add(pod.requests());
            }
        }
        order(nodesFor(unplaced));
    }

    /** Of a node. Pods that appear together are placed largest first, which is the order in which they are evicted. */
    private double share(Replica replica) {
        return DrainPlanner.share(requireNonNull(replica.pod).requests(), nodeSize);
    }

    /** For the pods that a trace begins with, which were running before it. */
    void scheduleWithoutWaiting() {
        for (schedule(); nodesStarting > 0; schedule()) {
            addNodes();
        }
    }

    private void order(int count) {
        if (count > nodesStarting) {
            nodesStarting = count;
            startedBy = snapshot.now().plus(NODE_START);
        }
    }

    private void addNodes() {
        for (; nodesStarting > 0; nodesStarting--) {
            NodeInfo info = SimulatedObjects.node("node-" + ++nodesMade, nodeSize, policy.nodeLabels());
            nodes.put(info.name(), new SimulatedNode(info, snapshot.now()));
            snapshot = snapshot.with(info);
        }
    }

    /** First fit, as Cluster Autoscaler estimates it. A pod that no new node could hold gets none. */
    private int nodesFor(List<Size> pods) {
        List<Size> requested = new ArrayList<>();
        List<Integer> counts = new ArrayList<>();
        for (Size pod : Iterables.filter(pods, size -> size.fitsIn(nodeSize))) {
            int node = 0;
            while (node < requested.size()
                    && (counts.get(node) == SimulatedObjects.PODS_PER_NODE
                            || !requested.get(node).plus(pod).fitsIn(nodeSize))) {
                node++;
            }
            if (node == requested.size()) {
                requested.add(Size.ZERO);
                counts.add(0);
            }
            requested.set(node, requested.get(node).plus(pod));
            counts.set(node, counts.get(node) + 1);
        }
        return requested.size();
    }

    void removeEmptyNodes() {
        nodes.values().removeIf(node -> {
            boolean unneeded =
                    node.pods == 0 && !node.emptySince.plus(EMPTY_FOR).isAfter(snapshot.now());
            if (unneeded) {
                snapshot = snapshot.withNodes(snapshot.nodes().with(node.info.name(), null));
            }
            return unneeded;
        });
    }
}
