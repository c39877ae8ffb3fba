package dev.plimsoll.telemetry;

import static java.util.stream.Collectors.groupingBy;

import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.runtime.config.Service;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.write.StatusWriter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.quarkus.arc.All;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Refreshes the metrics that are due, and writes the status of what defines them. */
@ApplicationScoped
class TelemetryController implements Controller {
    private final Telemetry telemetry;
    private final List<MetricProvider> providers;
    private final ClusterState cluster;
    private final StatusWriter statusWriter;
    private final Duration period;
    private final Duration timeout;
    private final Clock clock;
    private final MultiGauge freshNodes;
    private final RefreshPools refreshers = new RefreshPools();

    TelemetryController(
            Telemetry telemetry,
            @All List<MetricProvider> providers,
            ClusterState cluster,
            StatusWriter statusWriter,
            Settings settings,
            TelemetryOptions options,
            MeterRegistry meters,
            Clock clock) {
        this.telemetry = telemetry;
        this.providers = providers;
        this.cluster = cluster;
        this.statusWriter = statusWriter;
        this.period = settings.period();
        this.timeout = options.timeout();
        this.clock = clock;
        Gauge.builder("plimsoll.nodes", () -> cluster.snapshot().nodes().size())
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
    public boolean enabled(Settings settings) {
        return settings.needed(Service.TELEMETRY);
    }

    @Override
    public void start(Runnable wake) {
        telemetry.onDemand(wake);
        telemetry.onRefresh(wake);
        cluster.nodes().start().onStateChange(wake);
        providers.forEach(provider -> provider.start(wake));
    }

    @Override
    public Optional<String> waitingFor() {
        return cluster.nodes().loaded()
                ? providers.stream()
                        .flatMap(provider -> provider.waitingFor().stream())
                        .findFirst()
                : Optional.of("nodes");
    }

    @Override
    public void observe() {
        if (waitingFor().isPresent()) {
            return;
        }
        Instant now = clock.instant();
        Collection<MetricFeed> feeds = telemetry.follow(providers, now);
        // A dated metric is two queries.
        feeds.forEach(feed -> feed.stopLoadingAfter(timeout.multipliedBy(2).plus(period), now));
        telemetry.publish();
        ClusterSnapshot snapshot = cluster.snapshot();
        RefreshRound round = new RefreshRound(snapshot.nodes().values());
        feeds.stream()
                .filter(feed -> feed.query().ready() && feed.claim(now, period))
                .collect(groupingBy(
                        feed -> feed.query().sharesRequest() ? feed.query().source() : feed))
                .values()
                .forEach(together -> refreshers.execute(together.get(0), () -> {
                    together.forEach(feed -> feed.refresh(round, clock));
                    telemetry.refreshed();
                }));
        freshNodes.register(
                telemetry.inUse().stream()
                        .<MultiGauge.Row<?>>map(metric -> MultiGauge.Row.of(
                                Tags.of("metric", metric),
                                snapshot.metric(metric).freshCount(now)))
                        .toList(),
                true);
    }

    @Override
    public void reconcile() {
        ClusterSnapshot snapshot = cluster.snapshot();
        statusWriter.writeAll(
                name(),
                providers.stream()
                        .flatMap(provider -> provider.statuses(snapshot).stream())
                        .toList());
    }

    @PreDestroy
    void close() {
        refreshers.close();
    }
}
