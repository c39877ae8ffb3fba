package dev.plimsoll.simulate;

import static dev.plimsoll.model.ResourceName.CPU;
import static dev.plimsoll.model.ResourceName.MEMORY;

import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Evict;
import dev.plimsoll.model.Size;
import dev.plimsoll.simulate.SimulatedWorkload.Replica;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs one policy through a trace. Each interval begins with the readings that are due and the trace's starts and stops.
 * The policy then makes a pass each minute for as long as it has something to do. The interval is scored with the pods
 * where they are at its middle.
 */
public final class TraceSimulation {
    /** Any midnight would do: nothing goes by the date. */
    private static final Instant START = Instant.parse("2024-01-01T00:00:00Z");

    /** A float's error must not overload a node that is exactly full. */
    private static final double FULL = 1 + 1e-6;

    /** Hears whenever a replica's node has changed. The node is empty while the replica does not run. */
    public interface PlacementListener {
        void placed(int interval, String workload, int replica, String node);
    }

    private final Trace trace;
    private final SimulationSettings settings;
    private final SimulatedPolicy policy;
    private final PlacementListener listener;
    private final SimulatedCluster cluster;
    private final SimulatedMetrics metrics;
    private final List<SimulatedWorkload> workloads;
    private long moves;

    private TraceSimulation(
            Trace trace, SimulationSettings settings, SimulatedPolicy policy, PlacementListener listener) {
        this.trace = trace;
        this.settings = settings;
        this.policy = policy;
        this.listener = listener;
        cluster = new SimulatedCluster(settings.nodeSize(), policy, START);
        metrics = new SimulatedMetrics(trace, settings.readingLag());
        workloads = trace.workloads().stream()
                .map(rows -> new SimulatedWorkload(rows, settings.seed()))
                .toList();
    }

    /** A score for every interval, the warm-up's too. */
    public static List<IntervalScore> run(
            Trace trace, SimulationSettings settings, SimulatedPolicy policy, PlacementListener listener) {
        TraceSimulation simulation = new TraceSimulation(trace, settings, policy, listener);
        List<IntervalScore> scores = new ArrayList<>();
        for (int interval = 0; interval < trace.intervals(); interval++) {
            scores.add(trace.recorded(interval) ? simulation.run(interval) : IntervalScore.NOT_RECORDED);
        }
        return scores;
    }

    private IntervalScore run(int interval) {
        Instant start = START.plusMillis(trace.step().toMillis() * interval);
        cluster.update(snapshot -> snapshot.at(start));
        metrics.deliver(interval, cluster, workloads);
        cluster.removeEmptyNodes();
        workloads.forEach(workload -> follow(workload, interval, start.toEpochMilli()));
        if (interval == 0) {
            cluster.scheduleWithoutWaiting();
        }
        moves = 0;
        long minutes = Math.max(1, trace.step().toMinutes());
        boolean busy = true;
        int minute = 0;
        for (; busy && minute <= (minutes - 1) / 2; minute++) {
            busy = pass(start.plusSeconds(60L * minute));
        }
        IntervalScore score = score(interval);
        metrics.measure(interval, start, cluster.nodes());
        for (; busy && minute < minutes; minute++) {
            busy = pass(start.plusSeconds(60L * minute));
        }
        return score.withMoves(moves);
    }

    /** Starts, stops and restarts pods. Other requests mean a rollout. */
    private void follow(SimulatedWorkload workload, int interval, long nowMillis) {
        int wanted = workload.trace.replicas(interval);
        boolean rollout = wanted > 0 && !workload.trace.requests(interval).equals(workload.shape.size());
        if (rollout) {
            workload.shape = SimulatedObjects.shape(workload.trace.requests(interval));
        }
        while (workload.replicas.size() < wanted) {
            workload.addReplica();
        }
        for (Replica replica : workload.replicas) {
            if (replica.index >= wanted) {
                cluster.stop(replica);
            } else if (replica.pod == null || rollout || replica.restartAtMillis <= nowMillis) {
                cluster.start(replica);
                replica.restartAtMillis = nowMillis + workload.drawLifetimeMillis(settings.meanLifetime());
            }
        }
    }

    /** Whether the next minute needs one too. */
    private boolean pass(Instant now) {
        cluster.update(snapshot -> snapshot.at(now));
        cluster.schedule();

        for (Action action : policy.pass(cluster.snapshot())) {
            cluster.apply(action);
            moves += action instanceof Evict ? 1 : 0;
        }
        cluster.schedule();
        return cluster.nodesStarting() || policy.waiting(now);
    }

    private IntervalScore score(int interval) {
        for (SimulatedNode node : cluster.nodes()) {
            node.cpu = 0;
            node.memory = 0;
        }
        double wanted = 0;
        double unserved = 0;
        long pods = 0;
        for (SimulatedWorkload workload : workloads) {
            if (workload.trace.replicas(interval) > 0) {
                takeUse(workload, interval);
            }
            for (Replica replica : workload.replicas) {
                if (replica.node != null) {
                    replica.node.cpu += workload.cpu;
                    replica.node.memory += workload.memory;
                } else if (replica.pod != null) {
                    unserved += workload.cpu;
                }
                report(interval, replica);
            }
            pods += workload.trace.replicas(interval);
            wanted += workload.trace.replicas(interval) * workload.cpu;
        }
        Size size = settings.nodeSize();
        int cpuOverloaded = 0;
        int memoryOverloaded = 0;
        for (SimulatedNode node : cluster.nodes()) {
            if (node.cpu > size.cpuMillis() * FULL) {
                cpuOverloaded++;
                unserved += node.cpu - size.cpuMillis();
            }
            memoryOverloaded += node.memory > size.memoryBytes() * FULL ? 1 : 0;
        }
        int nodes = cluster.nodes().size();
        return new IntervalScore(1, nodes, nodes, cpuOverloaded, memoryOverloaded, wanted, unserved, pods, 0);
    }

    /** Use that is not known is scored as the last that was, or else as the request, and never as idle. */
    private static void takeUse(SimulatedWorkload workload, int interval) {
        double cpu = workload.trace.use(interval, CPU);
        double memory = workload.trace.use(interval, MEMORY);
        if (!Double.isNaN(cpu) || workload.cpu < 0) {
            workload.cpu = Double.isNaN(cpu) ? workload.shape.size().cpuMillis() : cpu;
        }
        if (!Double.isNaN(memory) || workload.memory < 0) {
            workload.memory = Double.isNaN(memory) ? workload.shape.size().memoryBytes() : memory;
        }
    }

    private void report(int interval, Replica replica) {
        String node = replica.node == null ? "" : replica.node.info.name();
        if (!node.equals(replica.reported)) {
            replica.reported = node;
            listener.placed(interval, replica.workload().trace.name(), replica.index, node);
        }
    }
}
