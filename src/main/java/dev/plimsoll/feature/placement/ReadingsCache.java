package dev.plimsoll.feature.placement;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.decide.placement.Column;
import dev.plimsoll.decide.placement.NodeRows;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Reading;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps columns and expected rises between requests, and redoes only what a new reading, node or pod has changed.
 * Thread-safe.
 */
final class ReadingsCache {
    private final Supplier<Collection<NodeInfo>> nodes;
    private final Arrivals arrivals;
    private final Map<String, Column> columns = new HashMap<>();
    private final Map<String, double[]> rises = new HashMap<>();
    private @Nullable NodeRows rows;

    /** {@code nodes} are the latest: rows made from a caller's older snapshot would miss a change for good. */
    ReadingsCache(Supplier<Collection<NodeInfo>> nodes, Duration warmup) {
        this.nodes = nodes;
        this.arrivals = new Arrivals(warmup, this::recount);
    }

    synchronized void nodeChanged(@Nullable NodeInfo before, @Nullable NodeInfo after) {
        if (before == null || after == null || !before.real().equals(after.real())) {
            rows = null;
            columns.clear();
            rises.clear();
        }
    }

    /** A pod that came before {@code oldestReading} could have been taken is of no interest. */
    synchronized void podChanged(@Nullable PodInfo before, @Nullable PodInfo after, Instant oldestReading) {
        if (before != null && (after == null || after.finished() || !after.uid().equals(before.uid()))) {
            arrivals.left(before);
        }
        if (after != null && after.occupiesNode() && !arrivals.shownBy(after.scheduledAt(), oldestReading)) {
            arrivals.bound(after);
        }
    }

    synchronized void tidy(Set<String> metricsInUse, Instant oldestReading) {
        columns.keySet().retainAll(metricsInUse);
        rises.keySet().retainAll(metricsInUse);
        arrivals.forgetShownBy(oldestReading);
    }

    /** As {@link Readings#of}. */
    synchronized Readings measured(ClusterSnapshot cluster) {
        NodeRows current = rows();
        return new Readings(current, cluster.now(), metric -> series(current, cluster.metric(metric), false));
    }

    /** With the pods bound since, as if the assumed ones were bound too and the victims, given by UID, were gone. */
    synchronized Readings expected(ClusterSnapshot cluster, List<Arrival> assumed, List<String> victims) {
        NodeRows current = rows();
        List<Arrival> leaving = victims.isEmpty() ? List.of() : arrivals.among(victims);
        return new Readings(current, cluster.now(), metric -> {
            Readings.Series series = series(current, cluster.metric(metric), true);
            assumed.forEach(pod -> add(series, current, pod, 1));
            leaving.forEach(victim -> add(series, current, victim, -1));
            return series;
        });
    }

    private void add(Readings.Series series, NodeRows layout, Arrival arrival, int sign) {
        int row = layout.row(arrival.node());
        Reading reading = series.column().reading(row);
        if (reading != null && !arrivals.shownBy(arrival.at(), reading.takenAt())) {
            series.raise(row, sign * series.column().metric().perPod().rise(1, arrival.size(), layout.real(row)));
        }
    }

    private NodeRows rows() {
        if (rows == null) {
            rows = new NodeRows(nodes.get());
        }
        return rows;
    }

    private synchronized Readings.Series series(NodeRows asked, Metric metric, boolean withRise) {
        String name = metric.name();
        boolean rising = withRise && !metric.perPod().equals(PodEffect.NONE);
        if (!asked.equals(rows)) {
            // A node came or went since the snapshot was taken.
            Column column = new Column(metric, asked);
            return new Readings.Series(column, rising ? rises(column, asked) : null);
        }
        Column column = columns.get(name);
        if (column == null || !column.laysOut(metric)) {
            column = new Column(metric, asked);
            columns.put(name, column);
            rises.remove(name);
        }
        if (rising && !rises.containsKey(name)) {
            rises.put(name, rises(column, asked));
        }
        return new Readings.Series(
                column, rising ? requireNonNull(rises.get(name)).clone() : null);
    }

    private double[] rises(Column column, NodeRows layout) {
        double[] rise = new double[layout.count() + 1];
        arrivals.nodes().forEach(node -> count(rise, column, layout, node));
        return rise;
    }

    private void recount(String node) {
        rises.forEach((metric, rise) -> count(rise, requireNonNull(columns.get(metric)), rows(), node));
    }

    private void count(double[] rise, Column column, NodeRows layout, String node) {
        int row = layout.row(node);
        Reading reading = column.reading(row);
        if (reading != null) {
            rise[row] = arrivals.rise(node, layout.real(row), column.metric().perPod(), reading.takenAt());
        }
    }
}
