package dev.plimsoll.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.history.Checkpoint;
import dev.plimsoll.model.ContainerResources;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.history.UsageHistory;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.model.history.WorkloadHistory;
import java.time.Instant;
import java.util.Map;
import java.util.function.LongFunction;

/** Made-up histories. */
public final class TestHistory {
    private TestHistory() {}

    /** So many hours up to now, for each of the pod's containers. {@code useAt} is given hours since 1970. */
    public static UsageHistory with(UsageHistory known, PodInfo pod, Instant now, int hours, LongFunction<Size> useAt) {
        WorkloadHistory history = WorkloadHistory.EMPTY;
        for (ContainerResources container : pod.shape().containers()) {
            for (long hour = Week.hourOf(now) - hours + 1; hour <= Week.hourOf(now); hour++) {
                history = history.with(container.name(), hour, useAt.apply(hour));
            }
        }
        return known.with(Map.of(known.workloadOf(pod), history));
    }

    /** Stores a week in which the pod always used that much, in place of any stored history. */
    public static void seed(Admin cluster, JsonNode pod, Size use) {
        store(cluster, with(UsageHistory.EMPTY, PodInfo.of(pod), Instant.now(), Week.HOURS, hour -> use));
    }

    public static void store(Admin cluster, UsageHistory history) {
        Checkpoint.of(history, TestCluster.NAMESPACE).forEach(cluster::apply);
    }
}
