package dev.plimsoll.telemetry;

import com.google.common.base.Stopwatch;
import dev.plimsoll.model.Metric;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.ClusterState;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The latest readings, on every replica. A feature says which metrics it wants, and reads them with no I/O. */
@ApplicationScoped
public class Telemetry {
    private static final String ONLOOKER = "onlooker";

    private final ClusterState cluster;
    private final Duration maxAge;
    private final Duration period;
    private final Map<String, Set<String>> wanted = new ConcurrentHashMap<>();
    private final Map<String, Feed> feeds = new ConcurrentHashMap<>();
    private final List<Runnable> refreshListeners = new CopyOnWriteArrayList<>();
    private volatile @Nullable Stopwatch sinceRefresh;
    private volatile Runnable onDemand = () -> {};

    public Telemetry(Settings settings, ClusterState cluster) {
        this.cluster = cluster;
        this.maxAge = settings.maxMetricAge();
        this.period = settings.period();
    }

    /** Replaces what one feature wants. A new metric is fetched at once; one that nobody wants is dropped. */
    public void want(String feature, Set<String> metrics) {
        if (!metrics.equals(wanted.put(feature, Set.copyOf(metrics)))) {
            onDemand.run();
        }
    }

    /** Like {@link #want}, for metrics that are only shown or tried out. */
    public void peek(Set<String> metrics) {
        want(ONLOOKER, metrics);
    }

    /** Leaves out what is only peeked at, so that a misspelt metric in a what-if raises no alarm. */
    public List<Metric> inUse() {
        return feeds.values().stream()
                .filter(feed -> feed.query() instanceof PrometheusQuery
                        || wanted.entrySet().stream()
                                .anyMatch(by -> !by.getKey().equals(ONLOOKER)
                                        && by.getValue().contains(feed.metric().name())))
                .map(Feed::metric)
                .sorted(Comparator.comparing(Metric::name))
                .toList();
    }

    /** Never absent: a metric that has not been fetched is LOADING, with no readings. */
    public Metric metric(String name) {
        Feed feed = feeds.get(name);
        return feed == null ? Metric.loading(name, maxAge) : feed.metric();
    }

    /** Every metric that is wanted or that a MetricSource defines, by name. */
    public List<Metric> metrics() {
        return feeds.values().stream()
                .map(Feed::metric)
                .sorted(Comparator.comparing(Metric::name))
                .toList();
    }

    /** Runs after each refresh of any metric, failed ones too. */
    public void onRefresh(Runnable action) {
        refreshListeners.add(action);
    }

    /** Whether {@link #onRefresh} has run within the last period, and so can stand in for a tick. */
    public boolean refreshing() {
        Stopwatch since = sinceRefresh;
        return since != null && since.elapsed().compareTo(period) < 0;
    }

    void onDemand(Runnable action) {
        onDemand = action;
    }

    Set<String> wanted() {
        return wanted.values().stream().flatMap(Set::stream).collect(Collectors.toSet());
    }

    /** Makes these the metrics that exist, keeping the feed of each whose query is unchanged. */
    Collection<Feed> follow(Map<String, Query> queries, Instant now) {
        feeds.keySet().retainAll(queries.keySet());
        queries.forEach((name, query) -> {
            Feed feed = feeds.get(name);
            if (feed == null || !feed.query().equals(query)) {
                feeds.put(name, new Feed(query, metric(name), now));
            }
        });
        publish();
        return feeds.values();
    }

    /** One at a time, so that older readings never replace newer ones. */
    private synchronized void publish() {
        cluster.setMetrics(metrics());
    }

    void refreshed() {
        publish();
        sinceRefresh = Stopwatch.createStarted();
        refreshListeners.forEach(Runnable::run);
    }
}
