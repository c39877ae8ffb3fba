package dev.plimsoll.testing;

import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.text.Quantities;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Snapshots of nodes with readings. */
public final class TestReadings {
    public static final Duration MAX_AGE = Duration.ofMinutes(3);

    private TestReadings() {}

    public static ClusterSnapshot nodes(String... names) {
        ClusterSnapshot cluster = ClusterSnapshot.empty(Instant.parse("2030-01-01T00:00:00Z"));
        for (String name : names) {
            cluster = cluster.with(NodeInfo.of(TestNode.node(name).get()));
        }
        return cluster;
    }

    public static List<String> names(ClusterSnapshot cluster) {
        return cluster.nodes().keySet().stream().sorted().toList();
    }

    /** With readings taken now: one quantity for each node in name order, and an empty one for none. */
    public static ClusterSnapshot reading(ClusterSnapshot cluster, String metric, PodEffect effect, String... values) {
        Map<String, Reading> readings = new HashMap<>();
        List<String> names = names(cluster);
        for (int i = 0; i < values.length; i++) {
            String name = names.get(i);
            Quantities.parse(values[i]).ifPresent(value -> readings.put(name, new Reading(value, cluster.now(), true)));
        }
        return cluster.with(Metric.of(metric, readings, MAX_AGE, effect));
    }
}
