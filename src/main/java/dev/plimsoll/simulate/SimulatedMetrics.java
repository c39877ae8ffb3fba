package dev.plimsoll.simulate;

import static dev.plimsoll.model.ResourceName.CPU;
import static dev.plimsoll.model.ResourceName.MEMORY;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.model.Metric;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodReading;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.SharedMap;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.UsageHistory;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.model.history.WorkloadHistory;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Tells the cluster what was used, once an interval is over and the lag has passed. It is all that a policy learns. */
final class SimulatedMetrics {
    /** Pods are asked about only on nodes that relief may act on, as in a real cluster. */
    private static final double POD_READINGS_ABOVE_PERCENT = 90;

    private final Duration step;
    private final int lagIntervals;
    private final Duration maxAge;
    private final Deque<Measured> onTheirWay = new ArrayDeque<>();
    private long expiredOnDay;

    private record Measured(int interval, Instant start, Map<String, Reading> cpu, Map<String, Reading> memory) {}

    SimulatedMetrics(Trace trace, Duration lag) {
        step = trace.step();
        lagIntervals = trace.intervalsIn(lag);
        maxAge = step.multipliedBy(lagIntervals + 2L);
    }

    void measure(int interval, Instant start, Collection<SimulatedNode> nodes) {
        Measured measured = new Measured(interval, start, new HashMap<>(), new HashMap<>());
        Instant middle = middle(start);
        for (SimulatedNode node : nodes) {
            Size real = node.info.real();
            measured.cpu.put(node.info.name(), percent(node.cpu / real.cpuMillis(), middle));
            measured.memory.put(node.info.name(), percent(node.memory / real.memoryBytes(), middle));
        }
        onTheirWay.add(measured);
    }

    private Instant middle(Instant start) {
        return start.plusMillis(step.toMillis() / 2);
    }

    /** It may be above 100: use is what the pods want. */
    private static Reading percent(double share, Instant at) {
        long hundredths = Math.round(share * 10_000);
        return new Reading(BigDecimal.valueOf(hundredths, 2), hundredths / 100.0, at, true);
    }

    /** At the start of that interval. */
    void deliver(int interval, SimulatedCluster cluster, List<SimulatedWorkload> workloads) {
        while (!onTheirWay.isEmpty() && onTheirWay.peek().interval + lagIntervals < interval) {
            Measured measured = onTheirWay.remove();
            SharedMap<PodReading> pods = podReadings(measured, cluster);
            cluster.update(snapshot -> snapshot.with(
                            Metric.of(Metric.CPU_PERCENT, measured.cpu, maxAge, PodEffect.CPU_REQUESTS))
                    .with(Metric.of(Metric.MEMORY_PERCENT, measured.memory, maxAge, PodEffect.MEMORY_REQUESTS))
                    .withPodReadings(pods)
                    .with(remembered(snapshot.history(), measured, workloads)));
        }
    }

    private SharedMap<PodReading> podReadings(Measured measured, SimulatedCluster cluster) {
        SharedMap<PodReading> readings = SharedMap.empty();
        for (Map.Entry<String, Reading> cpu : measured.cpu.entrySet()) {
            double memory = requireNonNull(measured.memory.get(cpu.getKey())).approximate();
            if (Math.max(cpu.getValue().approximate(), memory) <= POD_READINGS_ABOVE_PERCENT) {
                continue;
            }
            for (PodInfo pod : cluster.snapshot().podsOn(cpu.getKey())) {
                Size use = use(cluster.replicaOf(pod).workload(), measured.interval);
                if (!pod.scheduledAt().isAfter(middle(measured.start)) && Size.ZERO.fitsIn(use)) {
                    readings = readings.with(
                            pod.uid(),
                            new PodReading(Optional.of(use), cluster.snapshot().now()));
                }
            }
        }
        return readings;
    }

    /** An amount that is not known is negative. */
    private static Size use(SimulatedWorkload workload, int interval) {
        double cpu = workload.trace.use(interval, CPU);
        double memory = workload.trace.use(interval, MEMORY);
        return new Size(
                Double.isNaN(cpu) ? Week.GAP : Math.round(cpu), Double.isNaN(memory) ? Week.GAP : (long) memory);
    }

    private UsageHistory remembered(UsageHistory history, Measured measured, List<SimulatedWorkload> workloads) {
        long firstHour = Week.hourOf(measured.start);
        long lastHour = Week.hourOf(measured.start.plus(step).minusMillis(1));
        Map<Workload, WorkloadHistory> changed = new HashMap<>();
        for (SimulatedWorkload workload : workloads) {
            if (workload.trace.replicas(measured.interval) == 0) {
                continue;
            }
            Size use = use(workload, measured.interval);
            WorkloadHistory known = history.of(workload.id);
            for (long hour = firstHour; hour <= lastHour; hour++) {
                if (use.cpuMillis()
                                > known.week(SimulatedObjects.CONTAINER, CPU).at(hour)
                        || use.memoryBytes()
                                > known.week(SimulatedObjects.CONTAINER, MEMORY).at(hour)) {
                    known = known.with(SimulatedObjects.CONTAINER, hour, use);
                    changed.put(workload.id, known);
                }
            }
        }
        UsageHistory next = changed.isEmpty() ? history : history.with(changed);
        if (lastHour / 24 != expiredOnDay) {
            expiredOnDay = lastHour / 24;
            return next.withoutExpired(lastHour);
        }
        return next;
    }
}
