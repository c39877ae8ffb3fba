package dev.plimsoll.telemetry;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.cluster.Quantities;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One metric of a MetricSource. */
record PrometheusQuery(
        String sourceName, MetricSource.Prometheus server, MetricSource.Definition definition, PrometheusClient client)
        implements Query {
    @Override
    public String source() {
        return "MetricSource " + sourceName;
    }

    @Override
    public PodEffect perPod() {
        return PodEffect.each(requireNonNullElse(definition.perPod(), 0.0));
    }

    @Override
    public List<Sample> fetch() {
        // Ages first: asked second, they could belong to a newer scrape than the values.
        JsonNode ages = definition.dated() ? client.query(server, requireNonNull(definition.timestampQuery())) : null;
        return samples(client.query(server, definition.query()), ages, definition.nodeLabel());
    }

    /** With ages, a series that has none is left out: its exporter is gone, though a {@code rate()} still answers. */
    static List<Sample> samples(JsonNode values, @Nullable JsonNode ages, @Nullable String nodeLabel) {
        Map<String, Instant> takenAt = new HashMap<>();
        if (ages != null) {
            ages.forEach(series -> number(series)
                    .ifPresent(seconds -> takenAt.merge(
                            subject(series, nodeLabel),
                            Instant.ofEpochMilli(Math.round(seconds.doubleValue() * 1000)),
                            (a, b) -> a.isBefore(b) ? a : b)));
        }
        return values.valueStream()
                .map(series -> new Sample(
                        subject(series, nodeLabel),
                        number(series).orElse(null),
                        takenAt.get(subject(series, nodeLabel))))
                .filter(sample -> ages == null || sample.takenAt() != null)
                .toList();
    }

    private static String subject(JsonNode series, @Nullable String nodeLabel) {
        JsonNode labels = series.path("metric");
        boolean named = nodeLabel != null && !nodeLabel.isEmpty();
        return labels.path(named ? nodeLabel : labels.has("node") ? "node" : "instance")
                .asText();
    }

    private static Optional<BigDecimal> number(JsonNode series) {
        return Quantities.parse(series.at("/value/1").asText());
    }
}
