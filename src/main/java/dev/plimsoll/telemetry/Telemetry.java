package dev.plimsoll.telemetry;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Sets;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.SharedMap;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.ClusterState;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Where a feature says which metrics it wants. Their readings then appear in every replica's snapshots. */
@ApplicationScoped
public class Telemetry {
    private static final String ONLOOKER = "onlooker";

    private final ClusterState cluster;
    private final Duration maxAge;
    private final Duration period;
    private final Map<String, Set<String>> wanted = new ConcurrentHashMap<>();
    private final Map<String, MetricFeed> feeds = new ConcurrentHashMap<>();
    private final List<Runnable> refreshListeners = new CopyOnWriteArrayList<>();
    private volatile Set<String> defined = Set.of();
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

    /** The metrics that are fetched, but for those only peeked at: a misspelt one in a what-if must raise no alarm. */
    public List<String> inUse() {
        return feeds.keySet().stream()
                .filter(metric -> defined.contains(metric)
                        || wanted.entrySet().stream()
                                .anyMatch(by -> !by.getKey().equals(ONLOOKER)
                                        && by.getValue().contains(metric)))
                .sorted()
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

    /** Makes the wanted and the defined metrics those that exist, keeping the feed of each whose query is unchanged. */
    Collection<MetricFeed> follow(List<MetricProvider> providers, Instant now) {
        Map<String, MetricQuery> queries = new HashMap<>();
        Set<String> unasked = new HashSet<>();
        for (MetricProvider provider : providers) {
            Map<String, MetricQuery> own = provider.defined();
            own.forEach(queries::putIfAbsent);
            unasked.addAll(own.keySet());
            wanted.values().stream()
                    .flatMap(Set::stream)
                    .forEach(metric -> provider.query(metric).ifPresent(query -> queries.putIfAbsent(metric, query)));
        }
        defined = unasked;
        feeds.keySet().retainAll(queries.keySet());
        queries.forEach((name, query) -> {
            MetricFeed feed = feeds.get(name);
            if (feed == null || !feed.query().equals(query)) {
                feeds.put(
                        name, new MetricFeed(query, feed == null ? Metric.loading(name, maxAge) : feed.metric(), now));
            }
        });
        return feeds.values();
    }

    /** One at a time, so that older readings never replace newer ones. Comparing by value would read every node's. */
    @SuppressWarnings("ReferenceEquality")
    synchronized void publish() {
        SharedMap<Metric> metrics = cluster.snapshot().metrics();
        for (String name : Sets.union(metrics.keySet(), feeds.keySet())) {
            MetricFeed feed = feeds.get(name);
            Metric latest = feed == null ? null : feed.metric();
            if (latest != metrics.get(name)) {
                metrics = metrics.with(name, latest);
            }
        }
        cluster.setMetrics(metrics);
    }

    void refreshed() {
        publish();
        sinceRefresh = Stopwatch.createStarted();
        refreshListeners.forEach(Runnable::run);
    }
}
