package dev.plimsoll.history;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Maps;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.ContainerHistory;
import dev.plimsoll.model.history.UsageHistory;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.telemetry.prometheus.CadvisorReader;
import dev.plimsoll.telemetry.prometheus.PodSeries;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;

/**
 * The past week of a cluster's workloads, as Prometheus has it. It needs nothing installed.
 *
 * @param warnings why something may be missing
 */
public record PastWeek(UsageHistory history, List<String> warnings) {
    /** As with a node's reading, more than twice the machine cannot have been used. */
    static final int MOST_TIMES_A_NODE = 2;

    /**
     * Blocks, and throws a {@link SourceException} if the server cannot be used. The result has no workloads if the server
     * lacks the series.
     *
     * @param cluster its nodes and pods, and a history with the pods' {@link TopControllers}
     * @param progress told the share that is done, from 0 to 1
     */
    public static PastWeek read(CadvisorReader reader, ClusterSnapshot cluster, DoubleConsumer progress) {
        return read(reader, cluster, namespace -> true, Week.HOURS, progress);
    }

    /** Of some namespaces, and of only the latest hours. */
    static PastWeek read(
            CadvisorReader reader,
            ClusterSnapshot cluster,
            Predicate<String> namespaces,
            int hours,
            DoubleConsumer progress) {
        long hour = Week.hourOf(cluster.now());
        PodNames names = new PodNames(cluster.pods().values(), cluster.history());
        HistoryBuilder builder = new HistoryBuilder(UsageHistory.EMPTY, hour, HistoryBuilder.MOST_CONTAINERS);
        Size largest = cluster.nodes().values().stream().map(NodeInfo::real).reduce(Size.ZERO, Size::max);
        List<String> warnings = new ArrayList<>(reader.readPeaks(
                Maps.filterKeys(podsByNamespace(cluster), namespaces::test),
                hour,
                hours,
                (resource, series) -> names.workloadOf(series.namespace(), series.pod())
                        .ifPresent(workload -> {
                            Week week = possible(series.hours(), resource.of(largest));
                            if (week.peak(hour) != Week.GAP) {
                                builder.add(
                                        workload,
                                        resource == ResourceName.CPU
                                                ? new ContainerHistory(series.container(), week, Week.EMPTY)
                                                : new ContainerHistory(series.container(), Week.EMPTY, week));
                            }
                        }),
                progress));
        if (!builder.crowded().isEmpty()) {
            warnings.add("too many workloads to keep them all, in " + Names.few(builder.crowded()));
        }
        return new PastWeek(builder.build(cluster.history().topControllers()), warnings);
    }

    /** How many pods each workload had at the start of each hour. An hour with none is a gap. Throws as {@link #read}. */
    public static Map<Workload, Week> replicas(
            CadvisorReader reader, ClusterSnapshot cluster, DoubleConsumer progress) {
        long hour = Week.hourOf(cluster.now());
        PodNames names = new PodNames(cluster.pods().values(), cluster.history());
        Map<Workload, Week> replicas = new HashMap<>();
        reader.readRunning(
                podsByNamespace(cluster),
                hour,
                pods -> pods.stream()
                        .collect(groupingBy(pod -> names.workloadOf(pod.namespace(), pod.pod())))
                        .forEach((workload, own) ->
                                workload.ifPresent(found -> replicas.merge(found, count(own, hour), Week::merge))),
                progress);
        return replicas;
    }

    private static Week count(List<PodSeries> pods, long hour) {
        long[] byAge = new long[Week.HOURS];
        Arrays.setAll(byAge, age -> {
            long running = 0;
            for (PodSeries pod : pods) {
                running += pod.hours().at(hour - age) == Week.GAP ? 0 : 1;
            }
            return running == 0 ? Week.GAP : running;
        });
        return Week.of(hour, byAge);
    }

    private static Week possible(Week week, long largestNode) {
        long last = week.lastHour();
        if (largestNode == 0 || week.peak(last) / MOST_TIMES_A_NODE <= largestNode) {
            return week;
        }
        long[] byAge = new long[Week.HOURS];
        Arrays.setAll(
                byAge, age -> week.at(last - age) / MOST_TIMES_A_NODE > largestNode ? Week.GAP : week.at(last - age));
        return Week.of(last, byAge);
    }

    private static Map<String, Integer> podsByNamespace(ClusterSnapshot cluster) {
        Map<String, Integer> pods = new HashMap<>();
        cluster.pods().values().forEach(pod -> pods.merge(pod.namespace(), 1, Integer::sum));
        return pods;
    }
}
