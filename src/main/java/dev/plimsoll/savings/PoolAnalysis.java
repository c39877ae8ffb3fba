package dev.plimsoll.savings;

import static dev.plimsoll.model.ResourceName.CPU;
import static dev.plimsoll.model.ResourceName.MEMORY;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.decide.ResizePod;
import dev.plimsoll.decide.consolidation.DrainBlocker;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.model.history.WeekSum;
import dev.plimsoll.savings.report.CpuAndMemory;
import dev.plimsoll.savings.report.FurtherSaving;
import dev.plimsoll.savings.report.FurtherSaving.Remedy;
import dev.plimsoll.savings.report.PoolLimit;
import dev.plimsoll.savings.report.PoolSavings;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out one pool's figures. */
final class PoolAnalysis {
    private static final int NODES_BETWEEN_PROGRESS = 100;

    private final ClusterFacts facts;
    private final NodePool pool;
    private final NodePrices prices;
    private final List<PodInfo> pods;
    private final String whyNoFigure;
    private final List<ResizePod> patched;
    private int packings;

    PoolAnalysis(ClusterFacts facts, NodePool pool, NodePrices prices) {
        this.facts = facts;
        this.pool = pool;
        this.prices = prices;
        pods = pool.nodes().stream()
                .flatMap(node -> facts.snapshot().podsOn(node.name()).stream())
                .toList();
        whyNoFigure = pool.whyFixed().isEmpty() ? lackOfHistory() : pool.whyFixed();
        patched = whyNoFigure.isEmpty() ? PoolPacking.resizes(facts, pool.nodes(), true) : List.of();
    }

    /** A DaemonSet's history may come from other pools, and says nothing of this one's load. */
    private String lackOfHistory() {
        if (facts.snapshot().history().workloads().isEmpty()) {
            return "there is no history of use";
        }
        List<PodInfo> own =
                pods.stream().filter(pod -> !pod.ownedBy("DaemonSet")).toList();
        if (own.isEmpty()) {
            return "it runs no workload now, so its peak is not known";
        }
        return own.stream().anyMatch(facts::hasADay) ? "" : "none of its workloads has a whole day of history";
    }

    /** The sizes that patches may set, with those that need their autoscaler converted. */
    List<ResizePod> patchedSizes() {
        return patched;
    }

    /**
     * @param missing as from {@link PeakReplicas#missing}, for all pools
     * @param useNow by node, where there is no history
     */
    PoolSavings figures(List<PodInfo> missing, Map<String, Size> useNow, Consumer<String> progress) {
        Optional<BigDecimal> cost = prices.monthly(pool, pool.nodes());
        CpuAndMemory allocatable = sum(pool.nodes(), NodeInfo::real);
        CpuAndMemory requested = sum(pods, PodInfo::requests);
        int now = pool.nodes().size();
        if (!whyNoFigure.isEmpty()) {
            boolean measured = pool.nodes().stream().allMatch(node -> useNow.containsKey(node.name()));
            return new PoolSavings(
                    pool.name(),
                    pool.label(),
                    now,
                    null,
                    null,
                    List.of(),
                    whyNoFigure,
                    null,
                    List.of(),
                    cost.orElse(null),
                    null,
                    allocatable,
                    requested,
                    null,
                    null,
                    measured ? sum(pool.nodes(), node -> useNow.getOrDefault(node.name(), Size.ZERO)) : null,
                    List.of());
        }
        Set<String> names = pool.nodes().stream().map(NodeInfo::name).collect(toSet());
        List<PodInfo> more =
                missing.stream().filter(pod -> names.contains(pod.nodeName())).toList();
        List<ResizePod> sizes = PoolPacking.resizes(facts, pool.nodes(), false);
        PoolPacking packing = pack(sizes, false, more, progress);
        int needed = packing.kept().size();
        boolean pinned =
                packing.blockers().values().stream().anyMatch(blocker -> limit(blocker) == PoolLimit.UNMOVABLE);
        List<FurtherSaving> further = new ArrayList<>();
        for (Remedy remedy : Remedy.values()) {
            boolean optIn = remedy.includes(Remedy.OPT_IN);
            boolean patches = remedy.includes(Remedy.PATCHES);
            if ((pinned || !optIn) && !(patches && sizes.equals(patched))) {
                List<NodeInfo> kept =
                        pack(patches ? patched : sizes, optIn, more, progress).kept();
                if (kept.size()
                        < best(further, remedy).map(FurtherSaving::nodesNeeded).orElse(needed)) {
                    further.add(new FurtherSaving(remedy, kept.size(), saving(kept)));
                }
            }
        }
        List<PoolSavings.Staying> limits = limits(
                packing,
                needed
                        - best(further, Remedy.PATCHES)
                                .map(FurtherSaving::nodesNeeded)
                                .orElse(needed));

        ClusterSnapshot packed = packing.packed();
        List<PodInfo> atPeak = new ArrayList<>(pods);
        atPeak.addAll(more);
        WeekSum cpu = WeekSum.of(facts.snapshot(), CPU, atPeak);
        WeekSum memory = WeekSum.of(facts.snapshot(), MEMORY, atPeak);
        return new PoolSavings(
                pool.name(),
                pool.label(),
                now,
                needed,
                now - needed,
                further,
                null,
                limits.get(0).limit(),
                limits,
                cost.orElse(null),
                saving(packing.kept()),
                allocatable,
                requested,
                sum(packing.kept(), node -> packed.requestedOn(node.name())),
                CpuAndMemory.of(new Size(cpu.peak(), memory.peak())),
                null,
                IntStream.iterate(Week.HOURS - 1, age -> age > 0, age -> age - 1)
                        .mapToObj(age -> CpuAndMemory.of(new Size(cpu.at(age), memory.at(age))))
                        .toList());
    }

    /** Of those that the remedy includes. */
    static Optional<FurtherSaving> best(List<FurtherSaving> savings, Remedy remedy) {
        return savings.stream()
                .filter(saving -> remedy.includes(saving.change()))
                .min(comparingInt(FurtherSaving::nodesNeeded));
    }

    private @Nullable BigDecimal saving(List<NodeInfo> kept) {
        return prices.monthly(pool, pool.nodes())
                .flatMap(all -> prices.monthly(pool, kept).map(all::subtract))
                .orElse(null);
    }

    private PoolPacking pack(List<ResizePod> sizes, boolean optIn, List<PodInfo> more, Consumer<String> progress) {
        String what = "packing pool " + pool.name() + (++packings > 1 ? ", variant " + packings : "");
        progress.accept(what);
        return PoolPacking.of(facts, pool.nodes(), sizes, optIn, more, tried -> {
            if (tried % NODES_BETWEEN_PROGRESS == 0) {
                progress.accept(what + ": " + tried + " of " + pool.nodes().size() + " nodes tried");
            }
        });
    }

    /** Nodes that absolute targets would free are put down to the autoscalers, and not to the resource that they hold. */
    private static List<PoolSavings.Staying> limits(PoolPacking packing, int freedByPatches) {
        Map<PoolLimit, List<DrainBlocker>> byLimit =
                packing.blockers().values().stream().collect(groupingBy(PoolAnalysis::limit, TreeMap::new, toList()));
        List<PoolSavings.Staying> limits = new ArrayList<>();
        int left = freedByPatches;
        if (left > 0) {
            limits.add(new PoolSavings.Staying(
                    PoolLimit.AUTOSCALED,
                    left,
                    "they scale on utilization, so they keep their requests until they get absolute targets"));
        }
        for (Map.Entry<PoolLimit, List<DrainBlocker>> each : byLimit.entrySet()) {
            int freed = Math.min(left, each.getValue().size());
            left -= freed;
            if (each.getValue().size() > freed) {
                limits.add(new PoolSavings.Staying(
                        each.getKey(),
                        each.getValue().size() - freed,
                        each.getValue().get(0).message()));
            }
        }
        limits.sort(comparingInt(staying -> -staying.nodes()));
        return limits;
    }

    private static PoolLimit limit(DrainBlocker blocker) {
        return switch (blocker.limit()) {
            case CPU -> PoolLimit.CPU;
            case MEMORY -> PoolLimit.MEMORY;
            case POD_COUNT -> PoolLimit.POD_COUNT;
            case PLACEMENT_RULES -> PoolLimit.SPREAD;
            case PROTECTED -> PoolLimit.PROTECTED;
            case UNMOVABLE -> PoolLimit.UNMOVABLE;
            case MIN_NODES -> PoolLimit.MIN_NODES;
        };
    }

    private static <T> CpuAndMemory sum(List<T> all, Function<T, Size> size) {
        return CpuAndMemory.of(all.stream().map(size).reduce(Size.ZERO, Size::plus));
    }
}
