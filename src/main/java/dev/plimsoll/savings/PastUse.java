package dev.plimsoll.savings;

import dev.plimsoll.history.Checkpoint;
import dev.plimsoll.history.PastWeek;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.UsageHistory;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.telemetry.SourceException;
import dev.plimsoll.telemetry.prometheus.CadvisorReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.LongStream;

/**
 * The past week, from wherever it was read.
 *
 * @param source as the report names it
 * @param replicas how many pods each workload had, if the source knows
 */
record PastUse(String source, UsageHistory history, Map<Workload, Week> replicas, List<String> notes) {
    private static final String NONE = "none";

    /** {@code cluster} has the top controllers. */
    static PastUse fromPrometheus(CadvisorReader reader, ClusterSnapshot cluster, Consumer<String> progress) {
        try {
            PastWeek week = PastWeek.read(reader, cluster, inQuarters("reading use from Prometheus", progress));
            List<String> notes = new ArrayList<>();
            week.warnings().forEach(warning -> notes.add("Prometheus: " + warning + "."));
            if (week.history().workloads().isEmpty()) {
                notes.add("Prometheus has no " + CadvisorReader.CPU_SERIES + " or " + CadvisorReader.MEMORY_SERIES
                        + " for this cluster's pods. Check the URL, the tenant and --prometheus-label.");
                return new PastUse(NONE, week.history(), Map.of(), notes);
            }
            return new PastUse(
                    "prometheus",
                    week.history(),
                    PastWeek.replicas(reader, cluster, inQuarters("reading replica counts from Prometheus", progress)),
                    notes);
        } catch (SourceException e) {
            throw new IllegalStateException("--prometheus-url: " + e.getMessage(), e);
        }
    }

    private static DoubleConsumer inQuarters(String what, Consumer<String> progress) {
        progress.accept(what);
        AtomicInteger told = new AtomicInteger();
        return share -> {
            int quarters = (int) (share * 4);
            if (quarters < 4 && told.getAndSet(quarters) < quarters) {
                progress.accept(what + ": " + quarters * 25 + " %");
            }
        };
    }

    static PastUse fromPlimsoll(Api api, String namespace, ClusterSnapshot cluster) {
        String why = "no Plimsoll has stored one in " + namespace;
        try {
            UsageHistory stored = Checkpoint.read(api, namespace, cluster.now());
            if (!stored.workloads().isEmpty()) {
                return new PastUse(
                        "plimsoll", stored.withTopControllers(cluster.history().topControllers()), Map.of(), List.of());
            }
        } catch (ApiException e) {
            if (!e.forbidden()) {
                throw e;
            }
            why = "you may not list the ConfigMaps in " + namespace + ", where Plimsoll stores one";
        }
        String note =
                "There is no history of use: " + why + ". One moment proves little, because nodes are bought for the"
                        + " week's peak. Give --prometheus-url, or run Plimsoll with --keep-history for a week.";
        return new PastUse(NONE, cluster.history(), Map.of(), List.of(note));
    }

    boolean none() {
        return source.equals(NONE);
    }

    /** The whole hours before that one, in the past week, in which any use was seen. The oldest comes first. */
    long[] hoursSeen(long hour) {
        return LongStream.range(hour - Week.HOURS + 1, hour)
                .filter(at -> history.workloads().values().stream()
                        .flatMap(workload -> workload.containers().stream())
                        .anyMatch(container -> container.of(ResourceName.CPU).at(at) != Week.GAP))
                .toArray();
    }
}
