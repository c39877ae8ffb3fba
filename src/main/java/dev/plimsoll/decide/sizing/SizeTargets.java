package dev.plimsoll.decide.sizing;

import static dev.plimsoll.model.ResourceName.CPU;

import dev.plimsoll.decide.packing.PackingConfig;
import dev.plimsoll.decide.packing.Pressure;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.ContainerHistory;
import dev.plimsoll.model.history.Week;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The sizes that a pool's week of use calls for, however far they are from the present ones. */
final class SizeTargets {
    /** A working day: fewer would follow one burst, and more would average a daily peak away. */
    private static final int BUSIEST_HOURS = 8;

    /** A full node then peaks where relief begins. */
    private static final double FULL_NODE_PEAK = Pressure.CPU_NOW.relieveAt();

    private static final long MEBIBYTE = 1 << 20;

    /** Less would starve a container that has to start, or to answer a probe. */
    private static final Size SMALLEST = new Size(10, 16 * MEBIBYTE);

    private final ClusterSnapshot cluster;
    private final SizingRules rules;
    private final long hour;
    private final Map<Workload, List<PodInfo>> pods = new HashMap<>();
    private final Map<ResourceName, int[]> busiest = new EnumMap<>(ResourceName.class);

    SizeTargets(ClusterSnapshot cluster, PackingConfig config) {
        this.cluster = cluster;
        rules = config.sizes();
        hour = Week.hourOf(cluster.now());
        for (NodeInfo node : config.nodes(cluster)) {
            for (PodInfo pod : cluster.podsOn(node.name())) {
                pods.computeIfAbsent(cluster.history().workloadOf(pod), first -> new ArrayList<>())
                        .add(pod);
            }
        }
    }

    Map<Workload, List<PodInfo>> pods() {
        return pods;
    }

    static long unit(ResourceName resource) {
        return resource == CPU ? 1 : MEBIBYTE;
    }

    static long rounded(ResourceName resource, double amount) {
        return Math.max(resource.of(SMALLEST), (long) Math.ceil(amount / unit(resource)) * unit(resource));
    }

    /** 0 until a whole day has been seen. */
    long of(Week week, ResourceName resource) {
        if (!week.coversADay(hour)) {
            return 0;
        }
        SizingRules.Formula formula = rules.of(resource);
        long own = formula.quantile() == 1 ? week.peak(hour) : week.quantile(hour, formula.quantile());
        return rounded(
                resource,
                Math.max(own * formula.factor(), formula.pooled() ? whenBusiest(week, resource) / FULL_NODE_PEAK : 0));
    }

    private double whenBusiest(Week week, ResourceName resource) {
        double sum = 0;
        int seen = 0;
        for (int age : busiest.computeIfAbsent(resource, this::busiestAges)) {
            long amount = week.at(hour - age);
            if (amount != Week.GAP) {
                sum += amount;
                seen++;
            }
        }
        // A workload that was not seen in those hours may peak in them.
        return seen == 0 ? week.peak(hour) : sum / seen;
    }

    private int[] busiestAges(ResourceName resource) {
        double[] use = new double[Week.HOURS];
        pods.forEach((workload, replicas) -> {
            for (ContainerHistory container : cluster.history().of(workload).containers()) {
                Week week = container.of(resource);
                for (int age = 0; age < use.length; age++) {
                    use[age] += replicas.size() * Math.max(0, week.at(hour - age));
                }
            }
        });
        return IntStream.range(0, use.length)
                .boxed()
                .sorted(Comparator.comparingDouble(age -> -use[age]))
                .limit(BUSIEST_HOURS)
                .mapToInt(age -> age)
                .toArray();
    }
}
