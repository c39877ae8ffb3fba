package dev.plimsoll.decide.sizing;

import static dev.plimsoll.model.ResourceName.CPU;
import static dev.plimsoll.model.ResourceName.MEMORY;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.Decider;
import dev.plimsoll.decide.Decision;
import dev.plimsoll.decide.consolidation.DrainPlanner;
import dev.plimsoll.decide.packing.PackingConfig;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.ContainerHistory;
import dev.plimsoll.model.history.UsageHistory;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.model.history.WorkloadHistory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Gives each container of a pool the size that its workload's week calls for. Sizes are worked out once an hour, and fall
 * slowly. Memory rises as soon as use is seen above it.
 */
public final class SizingDecider implements Decider<PackingConfig, SizingState> {
    /** What is left of a size after an hour's fall. A tenfold cut takes ten hours, in which a mistake can show. */
    private static final double SLOWEST_FALL = 0.8;

    /** A smaller change is not worth a write to every pod. Memory that is kept above its target is only wasted. */
    private static final double LEAST_CPU_CHANGE = 0.05;

    private static final double LEAST_MEMORY_FALL = 0.01;

    /** The sizes that the falls would end at. */
    public static SizingState settled(ClusterSnapshot cluster, PackingConfig config) {
        return review(cluster, config, SizingState.EMPTY, 0);
    }

    @Override
    public Decision<SizingState> decide(ClusterSnapshot cluster, PackingConfig config, SizingState last) {
        if (!cluster.current()) {
            return new Decision<>(List.of(), last, List.of());
        }
        boolean review = Week.hourOf(cluster.now()) != last.reviewedHour();
        Map<Workload, Map<String, Size>> rises = review ? Map.of() : rises(cluster, config, last);
        if (!review && rises.isEmpty()) {
            return new Decision<>(List.of(), last.with(rises, cluster.history()), List.of());
        }
        SizingState next = review
                ? review(cluster, config, last, config.gate().hold().isPresent() ? 1 : SLOWEST_FALL)
                : last.with(rises, cluster.history());
        List<Action> resizes = new ArrayList<>();
        for (NodeInfo node : config.nodes(cluster)) {
            for (PodInfo pod : cluster.podsOn(node.name())) {
                if (review || rises.containsKey(cluster.history().workloadOf(pod))) {
                    next.resize(cluster.history(), config, pod).ifPresent(resizes::add);
                }
            }
        }
        return new Decision<>(resizes, next, List.of());
    }

    /** {@code kept} is the share of a size below which it may not fall now. */
    private static SizingState review(ClusterSnapshot cluster, PackingConfig config, SizingState last, double kept) {
        long hour = Week.hourOf(cluster.now());
        SizeTargets targets = new SizeTargets(cluster, config);
        Size largest = largestSize(cluster, config);
        // A workload that has no pod just now keeps its sizes for as long as its history lasts.
        Map<Workload, Map<String, Size>> sizes =
                new HashMap<>(Maps.filterKeys(last.sizes(), cluster.history().workloads()::containsKey));
        targets.pods().forEach((workload, pods) -> {
            WorkloadHistory history = cluster.history().of(workload);
            Map<String, Size> before = last.sizes().getOrDefault(workload, Map.of());
            Map<String, Size> containers = new HashMap<>();
            requests(pods).forEach((name, requested) -> {
                ToLongFunction<ResourceName> next = resource -> {
                    long size = resource.of(before.getOrDefault(name, Size.ZERO));
                    long present = size > 0 ? size : resource.of(requested);
                    long target = targets.of(history.week(name, resource), resource);
                    long ceiling = resource.of(largest)
                            / Math.max(1, pods.get(0).shape().containers().size());
                    return target == 0
                            ? size
                            : step(resource, present, Math.min(target, Math.max(present, ceiling)), kept);
                };
                containers.put(name, new Size(next.applyAsLong(CPU), next.applyAsLong(MEMORY)));
            });
            sizes.put(workload, Map.copyOf(containers));
        });
        return new SizingState(Collections.unmodifiableMap(sizes), hour, UsageHistory.EMPTY);
    }

    /** The most that each container asks for, in any of the pods. */
    private static Map<String, Size> requests(List<PodInfo> pods) {
        Map<String, Size> requests = new HashMap<>();
        for (PodInfo pod : pods) {
            pod.shape()
                    .containers()
                    .forEach(container -> requests.merge(container.name(), container.requests(), Size::max));
        }
        return requests;
    }

    private static long step(ResourceName resource, long present, long target, double kept) {
        double change = (double) target / Math.max(1, present) - 1;
        boolean small =
                resource == CPU ? Math.abs(change) < LEAST_CPU_CHANGE : change <= 0 && -change < LEAST_MEMORY_FALL;
        if (small || (kept == 1 && target < present)) {
            return present;
        }
        return Math.max(target, Math.min(present, SizeTargets.rounded(resource, present * kept)));
    }

    /** A rise stops where a pod could no longer be placed on the pool's smallest node, beside its DaemonSets' pods. */
    private static Size largestSize(ClusterSnapshot cluster, PackingConfig config) {
        long cpu = Long.MAX_VALUE;
        long memory = Long.MAX_VALUE;
        for (NodeInfo node : config.nodes(cluster)) {
            Size taken = Size.ZERO;
            for (PodInfo pod : cluster.podsOn(node.name())) {
                taken = DrainPlanner.goesWithNode(pod) ? taken.plus(pod.requests()) : taken;
            }
            if (node.ready()) {
                cpu = Math.min(cpu, node.real().cpuMillis() - taken.cpuMillis());
                memory = Math.min(memory, node.real().memoryBytes() - taken.memoryBytes());
            }
        }
        return new Size(cpu, memory);
    }

    /** Between reviews only memory moves, and only up. The last hour counts too, since readings come late. */
    // A history that has not changed is the same object, and comparing it would cost more than searching it.
    @SuppressWarnings("ReferenceEquality")
    private static Map<Workload, Map<String, Size>> rises(
            ClusterSnapshot cluster, PackingConfig config, SizingState last) {
        if (cluster.history() == last.checked()) {
            return Map.of();
        }
        long hour = Week.hourOf(cluster.now());
        Supplier<Size> largest = Suppliers.memoize(() -> largestSize(cluster, config));
        Map<Workload, Map<String, Size>> changed = new HashMap<>();
        last.sizes().forEach((workload, containers) -> {
            for (ContainerHistory container : cluster.history().of(workload).containers()) {
                Size size = containers.getOrDefault(container.name(), Size.ZERO);
                long peak =
                        Math.max(container.memory().at(hour), container.memory().at(hour - 1));
                if (size.memoryBytes() > 0 && peak > size.memoryBytes()) {
                    long wanted = SizeTargets.rounded(
                            MEMORY, peak * config.sizes().memory().factor());
                    long bounded = Math.min(wanted, largest.get().memoryBytes() / containers.size());
                    if (bounded > size.memoryBytes()) {
                        changed.computeIfAbsent(workload, first -> new HashMap<>(containers))
                                .put(container.name(), new Size(size.cpuMillis(), bounded));
                    }
                }
            }
        });
        return changed;
    }
}
