package dev.plimsoll.telemetry.prometheus;

import dev.plimsoll.api.MetricSource;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.meta.StatusUpdate;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.telemetry.MetricProvider;
import dev.plimsoll.telemetry.MetricQuery;
import dev.plimsoll.telemetry.TelemetryOptions;
import io.vertx.core.Vertx;
import jakarta.annotation.Priority;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The metrics that MetricSources define. They come before any other of the same name. */
@Singleton
@Priority(30)
public final class PrometheusProvider implements MetricProvider {
    private final Watch<Parsed<MetricSource.Spec>> sources;
    private final PrometheusSecrets secrets;
    private final PrometheusClient client;
    private volatile Map<String, HistorySource.Loading> historyByRevision = Map.of();

    PrometheusProvider(Watches watches, Settings settings, TelemetryOptions options, Vertx vertx) {
        sources = watches.prepare(MetricSource.TYPE, Watches.Scope.ALL, MetricSources::parse);
        secrets = new PrometheusSecrets(watches, settings.namespace());
        client = new PrometheusClient(vertx, options);
    }

    @Override
    public void start(Runnable wake) {
        secrets.onChange(wake);
        sources.start().onChange(wake).listen((before, after) -> {
            if (after != null) {
                after.spec().ifPresent(spec -> secrets.startFor(spec.prometheus()));
            }
        });
    }

    @Override
    public Optional<String> waitingFor() {
        // TAS's own role may not read MetricSources; the other providers work without them.
        return sources.loaded() || sources.state() == Watch.State.FORBIDDEN
                ? Optional.empty()
                : Optional.of("MetricSources");
    }

    /** Of two sources that define a name the older keeps it, so that a new source cannot change what a rule means. */
    @Override
    public Map<String, MetricQuery> defined() {
        Map<String, MetricQuery> queries = new HashMap<>();
        sources.values().stream()
                .sorted(Comparator.<Parsed<?>, Instant>comparing(Parsed::createdAt)
                        .thenComparing(Parsed::name))
                .forEach(source -> source.spec()
                        .ifPresent(spec -> spec.definitions()
                                .forEach(metric -> queries.putIfAbsent(
                                        metric.name(),
                                        new PrometheusQuery(
                                                source.name(), spec.prometheus(), metric, client, secrets)))));
        return queries;
    }

    @Override
    public List<StatusUpdate> statuses(ClusterSnapshot cluster) {
        return sources.values().stream()
                .flatMap(
                        source -> MetricSources.status(source, cluster, historyByRevision.get(source.revision()))
                                .map(source::withStatus)
                                .stream())
                .toList();
    }

    /** The sources from which the past week may be loaded now. */
    public List<HistorySource> historySources() {
        List<HistorySource> found = new ArrayList<>();
        for (Parsed<MetricSource.Spec> source : sources.values()) {
            source.spec()
                    .filter(spec -> spec.history() == null
                            || !Boolean.FALSE.equals(spec.history().enabled()))
                    .filter(spec -> secrets.ready(spec.prometheus()))
                    .ifPresent(spec -> found.add(new HistorySource(
                            source.name(),
                            source.revision(),
                            () -> new CadvisorReader(
                                    client, secrets.serverOf(spec.prometheus()), MetricSources.matchLabels(spec)))));
        }
        return found;
    }

    /** For the sources' status. */
    public void reportHistory(Map<String, HistorySource.Loading> byRevision) {
        historyByRevision = Map.copyOf(byRevision);
    }
}
