package dev.plimsoll.telemetry;

import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.meta.StatusUpdate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A place that readings come from. A new one is one bean of this type. Where several have a metric of one name, that with
 * the highest {@code @Priority} is asked.
 */
public interface MetricProvider {
    /** How to fetch a metric that a feature wants; empty if this provider does not have it. */
    default Optional<MetricQuery> query(String metric) {
        return Optional.empty();
    }

    /** The metrics that users have defined here, by name. They are fetched whether or not a feature wants them. */
    default Map<String, MetricQuery> defined() {
        return Map.of();
    }

    /** Opens watches. {@code wake} has the provider asked again. */
    default void start(Runnable wake) {}

    /** What it must load before it can tell which metrics it has. */
    default Optional<String> waitingFor() {
        return Optional.empty();
    }

    /** For the objects that configure it. */
    default List<StatusUpdate> statuses(ClusterSnapshot cluster) {
        return List.of();
    }
}
