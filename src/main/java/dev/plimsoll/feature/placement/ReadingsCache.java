package dev.plimsoll.feature.placement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Table;
import com.google.common.collect.Tables;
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
 * Keeps columns, and the rises expected from recently bound pods, between requests. It redoes only what a new reading,
 * node or pod has changed. Thread-safe.
 */
final class ReadingsCache {
    private final Supplier<Collection<NodeInfo>> nodes;
    private final Duration warmup;
    /** By node and UID, the pods that readings may not show yet. */
    private final Table<String, String, Arrival> arrivals =
            Tables.newCustomTable(new HashMap<>(), () -> new HashMap<>(2));

    private final Map<String, Column> columns = new HashMap<>();
    private final Map<String, double[]> rises = new HashMap<>();
    private @Nullable NodeRows rows;

    /**
     * @param nodes the latest: rows made from a caller's older snapshot would miss a change for good
     * @param warmup a pod counts until a reading is taken this long after it came
     */
    ReadingsCache(Supplier<Collection<NodeInfo>> nodes, Duration warmup) {
        this.nodes = nodes;
        this.warmup = warmup;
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
        if (before != null && arrivals.remove(before.nodeName(), before.uid()) != null) {
            recount(before.nodeName());
        }
        if (after != null && after.occupiesNode() && !shownBy(after.scheduledAt(), oldestReading)) {
            arrivals.put(after.nodeName(), after.uid(), Arrival.of(after, after.nodeName(), after.scheduledAt()));
            recount(after.nodeName());
        }
    }

    /** Forgets other metrics, and the pods that every fresh reading shows. */
    synchronized void tidy(Set<String> metricsInUse, Instant oldestReading) {
        columns.keySet().retainAll(metricsInUse);
        rises.keySet().retainAll(metricsInUse);
        arrivals.values().removeIf(arrival -> shownBy(arrival.at(), oldestReading));
    }

    /** As {@link Readings#of}. */
    synchronized Readings measured(ClusterSnapshot cluster) {
        NodeRows current = rows();
        return new Readings(current, cluster.now(), metric -> series(current, cluster.metric(metric), false));
    }

    /** With the pods bound since, as if the assumed ones were bound too and the victims, given by UID, were gone. */
    synchronized Readings expected(ClusterSnapshot cluster, List<Arrival> assumed, List<String> victims) {
        NodeRows current = rows();
        List<Arrival> leaving = victims.isEmpty() ? List.of() : among(Set.copyOf(victims));
        return new Readings(current, cluster.now(), metric -> {
            Readings.Series series = series(current, cluster.metric(metric), true);
            assumed.forEach(pod -> series.raise(current.row(pod.node()), rise(series.column(), current, pod)));
            leaving.forEach(pod -> series.raise(current.row(pod.node()), -rise(series.column(), current, pod)));
            return series;
        });
    }

    private List<Arrival> among(Set<String> uids) {
        return arrivals.cellSet().stream()
                .filter(cell -> uids.contains(cell.getColumnKey()))
                .map(Table.Cell::getValue)
                .toList();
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
            // A node came or went since the readings were asked for.
            Column column = new Column(metric, asked);
            return new Readings.Series(column, rising ? rises(column, asked) : null);
        }
        Column cached = columns.get(name);
        Column column = cached != null && cached.laysOut(metric) ? cached : new Column(metric, asked);
        if (!column.equals(cached)) {
            columns.put(name, column);
            rises.remove(name);
        }
        return new Readings.Series(
                column,
                rising
                        ? rises.computeIfAbsent(name, absent -> rises(column, asked))
                                .clone()
                        : null);
    }

    private double[] rises(Column column, NodeRows layout) {
        double[] byRow = new double[layout.count() + 1];
        arrivals.values().forEach(pod -> byRow[layout.row(pod.node())] += rise(column, layout, pod));
        return byRow;
    }

    private void recount(String node) {
        rises.forEach((metric, byRow) -> byRow[rows().row(node)] = arrivals.row(node).values().stream()
                .mapToDouble(pod -> rise(requireNonNull(columns.get(metric)), rows(), pod))
                .sum());
    }

    /** How far the pod should raise its node's metric above the reading. */
    private double rise(Column column, NodeRows layout, Arrival pod) {
        int row = layout.row(pod.node());
        Reading reading = column.reading(row);
        return reading == null || shownBy(pod.at(), reading.takenAt())
                ? 0
                : column.metric().perPod().rise(1, pod.size(), layout.real(row));
    }

    private boolean shownBy(Instant arrivedAt, Instant readingAt) {
        return arrivedAt.plus(warmup).isBefore(readingAt);
    }
}
