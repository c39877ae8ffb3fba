package dev.plimsoll.savings;

import static dev.plimsoll.model.ResourceName.CPU;
import static dev.plimsoll.model.ResourceName.MEMORY;
import static java.util.Comparator.comparingDouble;

import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.WeekSum;
import dev.plimsoll.savings.report.CpuAndMemory;
import dev.plimsoll.savings.report.RequestUse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Who requests more than it uses, and who less. Cores and bytes are compared as shares of what the cluster has. */
final class Rankings {
    private final Size allocatable;
    private final List<RequestUse> workloads = new ArrayList<>();
    private final Map<String, Totals> namespaces = new TreeMap<>();

    /** A namespace's are the sums of its workloads', since one's spare request does not cover another's lack. */
    private record Totals(int pods, boolean seen, Size requested, Size peak, Size unused, Size above) {
        Totals plus(Totals other) {
            return new Totals(
                    pods + other.pods,
                    seen || other.seen,
                    requested.plus(other.requested),
                    peak.plus(other.peak),
                    unused.plus(other.unused),
                    above.plus(other.above));
        }

        RequestUse row(String namespace, @Nullable Workload workload, List<String> leftAlone) {
            return new RequestUse(
                    namespace,
                    workload == null ? null : workload.kind(),
                    workload == null ? null : workload.name(),
                    pods,
                    CpuAndMemory.of(requested),
                    seen ? CpuAndMemory.of(peak) : null,
                    seen ? CpuAndMemory.of(unused) : null,
                    seen ? CpuAndMemory.of(above) : null,
                    leftAlone);
        }
    }

    Rankings(ClusterFacts facts) {
        allocatable =
                facts.snapshot().nodes().values().stream().map(NodeInfo::real).reduce(Size.ZERO, Size::plus);
        facts.workloadsOn(facts.snapshot().nodes().values()).forEach((workload, pods) -> {
            Size requested = pods.stream().map(PodInfo::requests).reduce(Size.ZERO, Size::plus);
            boolean seen = facts.hasADay(pods.get(0));
            Size peak = seen
                    ? new Size(
                            WeekSum.of(facts.snapshot(), CPU, pods).peak(),
                            WeekSum.of(facts.snapshot(), MEMORY, pods).peak())
                    : requested;
            Totals totals =
                    new Totals(pods.size(), seen, requested, peak, excess(requested, peak), excess(peak, requested));
            workloads.add(totals.row(workload.namespace(), workload, facts.leftAlone(pods.get(0))));
            namespaces.merge(workload.namespace(), totals, Totals::plus);
        });
    }

    private static Size excess(Size amount, Size over) {
        return new Size(
                Math.max(0, amount.cpuMillis() - over.cpuMillis()),
                Math.max(0, amount.memoryBytes() - over.memoryBytes()));
    }

    List<RequestUse> namespaces() {
        return namespaces.entrySet().stream()
                .map(each -> each.getValue().row(each.getKey(), null, List.of()))
                .sorted(comparingDouble(row -> -share(row.unused())))
                .toList();
    }

    List<RequestUse> workloads() {
        return workloads.stream()
                .sorted(comparingDouble(row -> -share(row.unused())))
                .toList();
    }

    List<RequestUse> aboveRequests() {
        return workloads.stream()
                .filter(row -> share(row.aboveRequests()) > 0)
                .sorted(comparingDouble(row -> -share(row.aboveRequests())))
                .toList();
    }

    private double share(@Nullable CpuAndMemory amount) {
        CpuAndMemory all = CpuAndMemory.of(allocatable);
        return amount == null
                ? 0
                : amount.cpuCores() / Math.max(1, all.cpuCores()) + amount.memoryGiB() / Math.max(1, all.memoryGiB());
    }
}
