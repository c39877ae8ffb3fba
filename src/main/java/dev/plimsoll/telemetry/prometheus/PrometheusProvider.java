package dev.plimsoll.telemetry.prometheus;

import dev.plimsoll.api.MetricSource;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.meta.StatusUpdate;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.telemetry.MetricProvider;
import dev.plimsoll.telemetry.MetricQuery;
import dev.plimsoll.telemetry.SourceException;
import dev.plimsoll.telemetry.TelemetryOptions;
import io.vertx.core.Vertx;
import jakarta.annotation.Priority;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The metrics that MetricSources define. They come before any other of the same name. */
@Singleton
@Priority(30)
final class PrometheusProvider implements MetricProvider {
    private static final String SECRET_LABEL = "plimsoll.dev/metric-source";

    private final String namespace;
    private final Watch<Parsed<MetricSource.Spec>> sources;
    private final Watch<PrometheusCredentials> secrets;
    private final PrometheusClient client;

    PrometheusProvider(Watches watches, Settings settings, TelemetryOptions options, Vertx vertx) {
        namespace = settings.namespace();
        sources = watches.prepare(MetricSource.TYPE, Watches.Scope.ALL, MetricSources::parse);
        secrets = watches.prepare(
                ResourceType.SECRET, new Watches.Scope(namespace, SECRET_LABEL, ""), PrometheusCredentials::of);
        client = new PrometheusClient(vertx, this::credentials, options);
    }

    @Override
    public void start(Runnable wake) {
        secrets.onChange(wake);
        sources.start().onChange(wake).listen((before, after) -> {
            // Until a source names a Secret, the right to read them is not needed.
            if (after != null
                    && after.spec()
                            .filter(spec -> spec.prometheus().secretName() != null)
                            .isPresent()) {
                secrets.start();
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
                        .ifPresent(spec -> spec.metrics()
                                .forEach(metric -> queries.putIfAbsent(
                                        metric.name(),
                                        new PrometheusQuery(
                                                source.name(), spec.prometheus(), metric, client, secrets)))));
        return queries;
    }

    @Override
    public List<StatusUpdate> statuses(ClusterSnapshot cluster) {
        return sources.values().stream()
                .flatMap(source -> MetricSources.status(source, cluster).map(source::withStatus).stream())
                .toList();
    }

    private PrometheusCredentials credentials(String secretName) {
        ObjectRef ref = ResourceType.SECRET.named(namespace, secretName);
        return secrets.get(ref.key())
                .orElseThrow(() -> new SourceException(
                        secrets.problem().isEmpty()
                                ? "there is no " + ref + " with the label " + SECRET_LABEL
                                : secrets.problem()));
    }
}
