package dev.plimsoll.console;

import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.decisions.Events;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.ClusterState;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.telemetry.Telemetry;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The readings and watches that only the console needs. They start when somebody looks and end when nobody has for a
 * while, so that an unwatched Plimsoll pays nothing for its console, and needs no rights for it.
 */
@ApplicationScoped
class OnDemand implements Controller {
    private static final Duration LINGER = Duration.ofMinutes(2);
    private static final Duration PATIENCE = Duration.ofSeconds(8);
    private static final Duration POLL = Duration.ofMillis(25);
    private static final int MOST_METRICS = 64;

    private final Telemetry telemetry;
    private final Watches watches;
    private final ClusterState cluster;
    private final Clock clock;
    private final Map<String, Instant> metrics = new HashMap<>();
    private final Map<ResourceType, Watch<PolicySummary>> statuses = new HashMap<>();
    private @Nullable Watch<Decision> decisions;
    private Instant watchedAt = Instant.EPOCH;

    OnDemand(Telemetry telemetry, Watches watches, ClusterState cluster, Clock clock) {
        this.telemetry = telemetry;
        this.watches = watches;
        this.cluster = cluster;
        this.clock = clock;
    }

    /** Has these metrics fetched, and waits a little for the first answer to those that are new. */
    void fetch(Set<String> names) {
        if (want(names)) {
            await(() -> names.stream().noneMatch(name -> telemetry.metric(name).phase() == Metric.Phase.LOADING));
        }
    }

    private synchronized boolean want(Set<String> names) {
        if (Sets.union(names, metrics.keySet()).size() > MOST_METRICS + Fleet.USE.size()
                && !Fleet.USE.containsAll(names)) {
            throw new Refusal(
                    429, "what-ifs may name at most " + MOST_METRICS + " metrics in " + Durations.format(LINGER));
        }
        boolean news = !metrics.keySet().containsAll(names);
        names.forEach(name -> metrics.put(name, clock.instant()));
        telemetry.peek(metrics.keySet());
        return news;
    }

    /** Refuses rather than let a cache that is still filling pass for an empty cluster. */
    void requireCluster() {
        Watch<NodeInfo> nodes = cluster.nodes().start();
        Watch<PodInfo> pods = cluster.pods().start();
        if (!settled(nodes).loaded() || settled(pods).state() == Watch.State.LOADING) {
            throw new Refusal(
                    503,
                    nodes.problem().isEmpty()
                            ? "the cluster's nodes and pods are still being read"
                            : "nodes cannot be read: " + nodes.problem());
        }
    }

    /** Plimsoll's Events, which are the same for every replica. */
    Watch<Decision> decisions() {
        return settled(openDecisions());
    }

    /** The newest first. */
    List<Decision> decisions(Predicate<Decision> wanted, int limit) {
        return decisions().values().stream()
                .filter(wanted)
                .collect(Comparators.greatest(
                        limit,
                        Comparator.comparing(Decision::time)
                                .thenComparing(Decision::name)
                                .thenComparing(Decision::message)));
    }

    private synchronized Watch<Decision> openDecisions() {
        watchedAt = clock.instant();
        if (decisions == null) {
            decisions = watches.watch(ResourceType.EVENT, new Watches.Scope("", Events.LABEL, ""), Decision::of);
        }
        return decisions;
    }

    /** The objects of a kind, as their stored status describes them. */
    synchronized Watch<PolicySummary> statuses(ResourceType type) {
        watchedAt = clock.instant();
        return statuses.computeIfAbsent(
                type, absent -> watches.watch(type, Watches.Scope.ALL, object -> Policies.stored(type, object)));
    }

    static <R> Watch<R> settled(Watch<R> watch) {
        await(() -> watch.state() != Watch.State.LOADING);
        return watch;
    }

    private static void await(BooleanSupplier done) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!done.getAsBoolean() && System.nanoTime() - deadline < 0) {
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
    }

    @Override
    public synchronized void observe() {
        Instant oldest = clock.instant().minus(LINGER);
        if (metrics.values().removeIf(oldest::isAfter)) {
            telemetry.peek(metrics.keySet());
        }
        if (oldest.isAfter(watchedAt)) {
            statuses.values().forEach(Watch::close);
            statuses.clear();
            if (decisions != null) {
                decisions.close();
                decisions = null;
            }
        }
    }

    @Override
    public String name() {
        return "console";
    }

    @Override
    public boolean enabled(Settings settings) {
        return true;
    }

    @Override
    public void start(Runnable wake) {
        // Nothing opens before somebody looks.
    }

    @Override
    public Optional<String> waitingFor() {
        return Optional.empty();
    }
}
