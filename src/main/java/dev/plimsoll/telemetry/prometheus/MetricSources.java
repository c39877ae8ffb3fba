package dev.plimsoll.telemetry.prometheus;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.api.MetricSource;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.meta.Conditions;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.model.text.Names;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks MetricSources, and gives their status. Pure. */
final class MetricSources {
    private static final int MOST_METRICS = 500;

    private MetricSources() {}

    static Parsed<MetricSource.Spec> parse(JsonNode object) {
        return Parsed.of(MetricSource.TYPE, object, whole -> {
            MetricSource.Spec spec = Json.bind(whole.path("spec"), MetricSource.Spec.class, "spec");
            checkServer(spec);
            if (spec.metrics() != null) {
                checkMetrics(whole.at("/spec/metrics"));
            }
            return spec;
        });
    }

    private static void checkServer(MetricSource.Spec spec) {
        require(spec.prometheus() != null, "spec.prometheus.url: must be given");
        within("spec.prometheus.", () -> PrometheusServer.of(spec.prometheus(), PrometheusCredentials.NONE));
        within("spec.history.", () -> CadvisorReader.matchers(matchLabels(spec)));
    }

    private static void within(String field, Runnable check) {
        try {
            check.run();
        } catch (BadInputException e) {
            throw new BadInputException(field + e.getMessage(), e);
        }
    }

    static Map<String, String> matchLabels(MetricSource.Spec spec) {
        return spec.history() == null
                ? Map.of()
                : requireNonNullElse(spec.history().matchLabels(), Map.of());
    }

    private static void checkMetrics(JsonNode metrics) {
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

    /** Empty while any of its metrics is still to be fetched for the first time. */
    static Optional<MetricSource.Status> status(
            Parsed<MetricSource.Spec> source, ClusterSnapshot cluster, HistorySource.@Nullable Loading history) {
        Instant now = cluster.now();
        List<MetricSource.MetricStatus> states = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        Trouble first = source.spec().isEmpty() ? new Trouble("Invalid", source.problem()) : null;
        for (MetricSource.Definition definition :
                source.spec().map(MetricSource.Spec::definitions).orElse(List.of())) {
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
        Conditions conditions =
                new Conditions(source.object(), now).add("Ready", first == null, shown.reason(), shown.message());
        if (history != null) {
            conditions.add("HistoryLoaded", history.loaded(), history.reason(), history.message());
        }
        return Optional.of(new MetricSource.Status(source.generation(), conditions.list(), states));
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
