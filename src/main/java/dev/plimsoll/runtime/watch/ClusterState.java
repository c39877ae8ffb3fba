package dev.plimsoll.runtime.watch;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.PodReading;
import dev.plimsoll.model.SharedMap;
import dev.plimsoll.model.history.UsageHistory;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;

/** The one live view of nodes, pods and readings, from which all features take their snapshots. */
@ApplicationScoped
public class ClusterState {
    private final Watch<NodeInfo> nodes;
    private final Watch<PodInfo> pods;
    private final Clock clock;
    private final AtomicReference<ClusterSnapshot> latest = new AtomicReference<>(ClusterSnapshot.empty(Instant.EPOCH));

    public ClusterState(Watches watches, Clock clock) {
        this.clock = clock;
        nodes = watches.nodes();
        pods = watches.pods();
        // First of all listeners, so that the others find the change in a snapshot.
        pods.listen((before, after) -> latest.updateAndGet(last -> last.withPods(pods.records(), before, after)));
    }

    /** Costs nothing, so take one for each pass or request. */
    public ClusterSnapshot snapshot() {
        // Read first: a cache that was complete before its records were read is complete in them.
        boolean nodesCurrent = nodes.current();
        boolean podsCurrent = pods.current();
        return requireNonNull(latest.get())
                .withNodes(nodes.records())
                .whenCurrent(nodesCurrent, podsCurrent)
                .at(clock.instant());
    }

    /** To {@linkplain Watch#start start} and to hear of changes. Decisions read a {@link #snapshot}. */
    public Watch<NodeInfo> nodes() {
        return nodes;
    }

    public Watch<PodInfo> pods() {
        return pods;
    }

    public void setPodReadings(SharedMap<PodReading> readings) {
        latest.updateAndGet(last -> last.withPodReadings(readings));
    }

    public void setHistory(UsageHistory history) {
        latest.updateAndGet(last -> last.with(history));
    }

    public void setMetrics(SharedMap<Metric> metrics) {
        latest.updateAndGet(last -> last.withMetrics(metrics));
    }
}
