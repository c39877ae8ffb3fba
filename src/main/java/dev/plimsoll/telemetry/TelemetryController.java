package dev.plimsoll.telemetry;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;

import com.google.common.base.Suppliers;
import dev.plimsoll.api.MetricSource;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Service;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.Discovery;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Writer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.vertx.core.Vertx;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Decides where each metric comes from, refreshes those that are due, and keeps MetricSources' status. */
@ApplicationScoped
class TelemetryController implements Controller {
    private static final String SECRET_LABEL = "plimsoll.dev/metric-source";

    private final Telemetry telemetry;
    private final ClusterState cluster;
    private final Api api;
    private final Writer writer;
    private final Settings settings;
    private final Duration timeout;
    private final Clock clock;
    private final Supplier<Watch<Source>> sources;
    private final Supplier<Watch<Credentials>> secrets;
    private final PrometheusClient prometheus;
    private final MultiGauge freshNodes;
    private final AtomicInteger nodes = new AtomicInteger();
    private final Refreshers refreshers = new Refreshers();
    private volatile Runnable wake = () -> {};

    TelemetryController(
            Telemetry telemetry,
            ClusterState cluster,
            Watches watches,
            Api api,
            Writer writer,
            Settings settings,
            TelemetryOptions options,
            Vertx vertx,
            MeterRegistry meters,
            Clock clock) {
        this.telemetry = telemetry;
        this.cluster = cluster;
        this.api = api;
        this.writer = writer;
        this.settings = settings;
        this.timeout = options.timeout();
        this.clock = clock;
        sources = Suppliers.memoize(() -> watches.watch(MetricSource.TYPE, Watches.Scope.ALL, Source::of));
        Watches.Scope labelled = new Watches.Scope(settings.namespace(), SECRET_LABEL, "");
        secrets = Suppliers.memoize(() ->
                watches.watch(ResourceType.SECRET, labelled, Credentials::of).onChange(() -> wake.run()));
        prometheus = new PrometheusClient(vertx, this::credentials, options);
        Gauge.builder("plimsoll.nodes", nodes, AtomicInteger::get)
                .description("Nodes in the cluster")
                .register(meters);
        freshNodes = MultiGauge.builder("plimsoll.metric.fresh.nodes")
                .description("Nodes with a fresh reading of the metric")
                .register(meters);
    }

    @Override
    public String name() {
        return "telemetry";
    }

    @Override
    public boolean enabled(Settings given) {
        return given.needed(Service.TELEMETRY);
    }

    @Override
    public void start(Runnable wakeUp) {
        wake = wakeUp;
        telemetry.onDemand(wakeUp);
        telemetry.onRefresh(wakeUp);
        cluster.nodes().start().onStateChange(wakeUp);
        sources.get().onChange(wakeUp);
    }

    @Override
    public Optional<String> waitingFor() {
        if (!cluster.nodes().loaded()) {
            return Optional.of("nodes");
        }
        // TAS's own role may not read MetricSources; the other two sources work without them.
        boolean known = sources.get().loaded() || sources.get().state() == Watch.State.FORBIDDEN;
        return known ? Optional.empty() : Optional.of("MetricSources");
    }

    @Override
    public void observe() {
        if (waitingFor().isPresent()) {
            return;
        }
        Instant now = clock.instant();
        Collection<Feed> feeds = telemetry.follow(queries(), now);
        // A dated metric is two queries.
        feeds.forEach(feed -> feed.stopLoadingAfter(timeout.multipliedBy(2).plus(settings.period()), now));
        Map<Boolean, List<Feed>> due = feeds.stream()
                .filter(feed -> !awaitsSecrets(feed.query()) && feed.claim(now, settings.period()))
                .collect(partitioningBy(feed -> feed.query() instanceof BuiltInQuery));
        Round round = new Round(
                cluster.nodes().values(),
                () -> NodeUsage.fetch(api, timeout),
                () -> new Discovery(api).versions(CustomMetricQuery.GROUP));
        // The built-ins come in one reply, and announcing them together spares every feature a second pass.
        refresh(requireNonNull(due.get(true)), round);
        requireNonNull(due.get(false)).forEach(feed -> refresh(List.of(feed), round));
        nodes.set(cluster.nodes().values().size());
        freshNodes.register(
                telemetry.inUse().stream()
                        .<MultiGauge.Row<?>>map(
                                metric -> MultiGauge.Row.of(Tags.of("metric", metric.name()), metric.freshCount(now)))
                        .toList(),
                true);
    }

    private void refresh(List<Feed> feeds, Round round) {
        if (!feeds.isEmpty()) {
            refreshers.execute(feeds.get(0), () -> {
                feeds.forEach(feed -> feed.refresh(round, clock));
                telemetry.refreshed();
            });
        }
    }

    /** Of two sources that define a name the older keeps it, so that a new source cannot change what a rule means. */
    private Map<String, Query> queries() {
        Map<String, Query> queries = new HashMap<>();
        sources.get().values().stream()
                .sorted(Comparator.comparing(Source::createdAt).thenComparing(Source::name))
                .forEach(source -> source.definitions()
                        .forEach(definition -> queries.putIfAbsent(
                                definition.name(),
                                new PrometheusQuery(
                                        source.name(),
                                        requireNonNull(source.spec()).prometheus(),
                                        definition,
                                        prometheus))));
        telemetry
                .wanted()
                .forEach(metric -> queries.computeIfAbsent(metric, name -> switch (name) {
                    case Metric.CPU_PERCENT -> new BuiltInQuery("cpu", cluster.nodes());
                    case Metric.MEMORY_PERCENT -> new BuiltInQuery("memory", cluster.nodes());
                    default -> new CustomMetricQuery(name, api, timeout);
                }));
        return queries;
    }

    private boolean awaitsSecrets(Query query) {
        return query instanceof PrometheusQuery asking
                && asking.server().secretName() != null
                && secrets.get().state() == Watch.State.LOADING;
    }

    private Credentials credentials(String secretName) {
        ObjectRef ref = ResourceType.SECRET.named(settings.namespace(), secretName);
        Watch<Credentials> known = secrets.get();
        return known.get(ref.key())
                .orElseThrow(() -> new SourceException(
                        known.problem().isEmpty()
                                ? "there is no " + ref + " with the label " + SECRET_LABEL
                                : known.problem()));
    }

    @Override
    public void reconcile() {
        Instant now = clock.instant();
        writer.ensureEach(
                name(),
                Plan.concat(sources.get().values().stream()
                        .flatMap(source -> source
                                .status(telemetry::metric, now)
                                .map(status -> Plan.status(MetricSource.TYPE, source.object(), status))
                                .stream())
                        .toList()));
    }

    @PreDestroy
    void close() {
        refreshers.close();
    }
}
