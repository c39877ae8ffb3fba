package dev.plimsoll.telemetry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.MetricSource;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.meta.Conditions;
import dev.plimsoll.model.text.BadInputException;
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
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stored MetricSource, checked.
 *
 * @param spec null if it is invalid, and {@code invalid} then says why
 */
record Source(ObjectNode object, MetricSource.@Nullable Spec spec, String invalid) {
    private static final int MOST_METRICS = 500;

    static Source of(ObjectNode object) {
        try {
            MetricSource.Spec spec = Json.bind(object.path("spec"), MetricSource.Spec.class, "spec");
            check(object.path("spec"));
            return new Source(object, spec, "");
        } catch (BadInputException e) {
            return new Source(object, null, String.valueOf(e.getMessage()));
        }
    }

    private static void check(JsonNode spec) {
        if (!usable(spec.at("/prometheus/url").asText())) {
            throw new BadInputException(
                    "spec.prometheus.url: must be an http or https URL with no credentials, query or fragment");
        }
        JsonNode metrics = spec.path("metrics");
        if (metrics.isEmpty()) {
            throw new BadInputException("spec.metrics: lists no metric");
        }
        if (metrics.size() > MOST_METRICS) {
            throw new BadInputException(
                    "spec.metrics: lists " + metrics.size() + " metrics, and the limit is " + MOST_METRICS);
        }
        Set<String> names = new HashSet<>();
        for (int i = 0; i < metrics.size(); i++) {
            String name = metrics.path(i).path("name").asText("");
            if (name.isEmpty() || !names.add(name)) {
                throw new BadInputException("spec.metrics[" + i + "].name: must be given, and differ from the others");
            }
            if (!Metric.isName(name)) {
                throw new BadInputException("spec.metrics[" + i + "].name: " + Metric.NAME_RULE);
            }
            if (metrics.path(i).path("query").asText("").isBlank()) {
                throw new BadInputException("spec.metrics[" + i + "].query: is empty");
            }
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

    String name() {
        return object.at("/metadata/name").asText();
    }

    String createdAt() {
        return object.at("/metadata/creationTimestamp").asText();
    }

    List<MetricSource.Definition> definitions() {
        return spec == null ? List.of() : spec.metrics();
    }

    /** The status that these metrics give it; empty while any of its own is still to be fetched for the first time. */
    Optional<MetricSource.Status> status(Function<String, Metric> metrics, Instant now) {
        List<MetricSource.MetricStatus> states = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        Trouble first = spec == null ? new Trouble("Invalid", invalid) : null;
        for (MetricSource.Definition definition : definitions()) {
            Metric metric = metrics.apply(definition.name());
            if (metric.phase() == Metric.Phase.LOADING) {
                return Optional.empty();
            }
            boolean own = metric.source().equals("MetricSource " + name());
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
                object.at("/metadata/generation").asLong(),
                new Conditions(object, now)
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
