package dev.plimsoll.telemetry.prometheus;

import static dev.plimsoll.model.text.BadInputException.require;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.api.MetricSource;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.meta.Conditions;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Names;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks MetricSources, and gives their status. Pure. */
final class MetricSources {
    private static final int MOST_METRICS = 500;

    private MetricSources() {}

    static Parsed<MetricSource.Spec> parse(JsonNode object) {
        return Parsed.of(MetricSource.TYPE, object, whole -> {
            MetricSource.Spec spec = Json.bind(whole.path("spec"), MetricSource.Spec.class, "spec");
            check(whole.path("spec"));
            return spec;
        });
    }

    private static void check(JsonNode spec) {
        require(
                usable(spec.at("/prometheus/url").asText()),
                "spec.prometheus.url: must be an http or https URL with no credentials, query or fragment");
        JsonNode metrics = spec.path("metrics");
        require(!metrics.isEmpty(), "spec.metrics: lists no metric");
        require(
                metrics.size() <= MOST_METRICS,
                "spec.metrics: lists " + metrics.size() + " metrics, and the limit is " + MOST_METRICS);
        Set<String> names = new HashSet<>();
        for (int i = 0; i < metrics.size(); i++) {
            String name = metrics.path(i).path("name").asText("");
            require(
                    !name.isEmpty() && names.add(name),
                    "spec.metrics[" + i + "].name: must be given, and differ from the others");
            require(Metric.isName(name), "spec.metrics[" + i + "].name: " + Metric.NAME_RULE);
            require(!metrics.path(i).path("query").asText("").isBlank(), "spec.metrics[" + i + "].query: is empty");
        }
    }

    private static boolean usable(String text) {
        try {
            URI url = new URI(text);
            return text.matches("https?://[^/@]+(/.*)?") && url.getRawQuery() == null && url.getRawFragment() == null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    /** Empty while any of its metrics is still to be fetched for the first time. */
    static Optional<MetricSource.Status> status(Parsed<MetricSource.Spec> source, ClusterSnapshot cluster) {
        Instant now = cluster.now();
        List<MetricSource.MetricStatus> states = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        Trouble first = source.spec().isEmpty() ? new Trouble("Invalid", source.problem()) : null;
        for (MetricSource.Definition definition :
                source.spec().map(MetricSource.Spec::metrics).orElse(List.of())) {
            Metric metric = cluster.metric(definition.name());
            if (metric.phase() == Metric.Phase.LOADING) {
                return Optional.empty();
            }
            boolean own = metric.source().equals("MetricSource " + source.name());
            Optional<Trouble> trouble = own
                    ? trouble(metric, now)
                    : Optional.of(new Trouble("NameTaken", "already defined by " + metric.source()));
            int fresh = own ? metric.freshCount(now) : 0;
            states.add(new MetricSource.MetricStatus(
                    metric.name(),
                    fresh,
                    own ? metric.readings().size() - fresh : 0,
                    Stream.concat(
                                    trouble.map(Trouble::message).stream(),
                                    own ? metric.notes().stream() : Stream.empty())
                            .toList()));
            if (own) {
                metric.warnings().forEach(warning -> warnings.add(metric.name() + ": " + warning));
            }
            if (first == null && trouble.isPresent()) {
                first = new Trouble(
                        trouble.get().reason(),
                        metric.name() + ": " + trouble.get().message());
            }
        }
        Trouble working = warnings.isEmpty()
                ? new Trouble("Fresh", "every metric has fresh readings")
                : new Trouble("Incomplete", Names.few(warnings));
        Trouble shown = first == null ? working : first;
        return Optional.of(new MetricSource.Status(
                source.generation(),
                new Conditions(source.object(), now)
                        .add("Ready", first == null, shown.reason(), shown.message())
                        .list(),
                states));
    }

    private record Trouble(String reason, String message) {}

    private static Optional<Trouble> trouble(Metric metric, Instant now) {
        if (!metric.readings().isEmpty() && metric.freshCount(now) == 0) {
            return Optional.of(new Trouble("ReadingsExpired", metric.whyMissing(now)));
        }
        return metric.problem().isEmpty()
                ? Optional.empty()
                : Optional.of(new Trouble("RefreshFailed", metric.problem()));
    }
}
