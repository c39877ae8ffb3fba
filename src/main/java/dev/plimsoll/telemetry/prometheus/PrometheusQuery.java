package dev.plimsoll.telemetry.prometheus;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.api.MetricSource;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.telemetry.MetricQuery;
import dev.plimsoll.telemetry.QueryResult;
import dev.plimsoll.telemetry.RefreshRound;
import dev.plimsoll.telemetry.Sample;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One metric of a MetricSource. */
record PrometheusQuery(
        String sourceName,
        MetricSource.Prometheus server,
        MetricSource.Definition definition,
        PrometheusClient client,
        PrometheusSecrets secrets)
        implements MetricQuery {
    @Override
    public String source() {
        return "MetricSource " + sourceName;
    }

    @Override
    public PodEffect perPod() {
        return PodEffect.each(requireNonNullElse(definition.perPod(), 0.0));
    }

    @Override
    public boolean ready() {
        return secrets.ready(server);
    }

    @Override
    public QueryResult fetch(RefreshRound round) {
        PrometheusServer target = secrets.serverOf(server);
        String label = requireNonNullElse(definition.nodeLabel(), "");
        List<String> nodeLabels = label.isEmpty() ? List.of("node", "instance") : List.of(label);
        if (!definition.dated()) {
            return client.query(target, definition.query(), nodeLabels);
        }
        // Ages first: asked second, they could belong to a newer scrape than the values.
        QueryResult ages = client.query(target, requireNonNull(definition.timestampQuery()), nodeLabels);
        QueryResult values = client.query(target, definition.query(), nodeLabels);
        return new QueryResult(
                dated(values.samples(), ages.samples()),
                values.warning().isEmpty() ? ages.warning() : values.warning());
    }

    /** A series that has no age is left out: its exporter is gone, though a {@code rate()} still answers. */
    static List<Sample> dated(List<Sample> values, List<Sample> ages) {
        Map<String, Instant> takenAt = new HashMap<>();
        for (Sample age : ages) {
            BigDecimal seconds = age.value();
            if (seconds != null) {
                takenAt.merge(
                        age.subject(),
                        Instant.ofEpochMilli(Math.max(0, Math.round(seconds.doubleValue() * 1000))),
                        (a, b) -> a.isBefore(b) ? a : b);
            }
        }
        return values.stream()
                .filter(sample -> takenAt.containsKey(sample.subject()))
                .map(sample -> new Sample(sample.subject(), sample.value(), takenAt.get(sample.subject())))
                .toList();
    }
}
