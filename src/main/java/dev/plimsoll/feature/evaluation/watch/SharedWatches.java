package dev.plimsoll.feature.evaluation.watch;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.plimsoll.feature.evaluation.EvaluationMemory;
import dev.plimsoll.feature.evaluation.EvaluationOptions;
import dev.plimsoll.feature.evaluation.policy.CachedObject;
import dev.plimsoll.feature.evaluation.policy.ObjectSelector;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.feature.evaluation.queue.EvaluationQueue;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.feature.evaluation.result.PolicyProblem;
import dev.plimsoll.model.Backoff;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.kube.Discovery;
import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.runtime.loop.WorkQueue;
import dev.plimsoll.runtime.watch.Watches;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Watches exactly what the policies select, once for all of them, within one budget of memory. */
@Singleton
public final class SharedWatches {
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(2);

    /** A borrowed cache is wider than the selector needs, so its troubles are not the selector's. */
    private record Route(@Nullable ObjectCache cache, boolean borrowed) {}

    private final Api api;
    private final ReadIdentity identity;
    private final Watches watches;
    private final EvaluationQueue queue;
    private final EvaluationOptions options;
    private final EvaluationMemory<ObjectCache> memory;
    private final Map<WatchKey, ObjectCache> caches = new ConcurrentHashMap<>();
    // An aggregated API that is down may hang until the timeout, and must not hold up other kinds.
    private final WorkQueue<WatchKey> discovery =
            new WorkQueue<>("discovery", 16, Backoff.fixed(LOOK_AGAIN), this::discover);
    // A watch's own thread cannot close another watch without risk of deadlock.
    private final ExecutorService evictions = Threads.pool("evaluation-evictions", 1);
    private volatile Map<ObjectSelector, Route> routes = Map.of();

    SharedWatches(
            Api api,
            ReadIdentity identity,
            Watches watches,
            EvaluationQueue queue,
            EvaluationOptions options,
            MeterRegistry meters) {
        this.api = api;
        this.identity = identity;
        this.watches = watches;
        this.queue = queue;
        this.options = options;
        memory = new EvaluationMemory<>(options.cacheMemory());
        Gauge.builder("plimsoll.evaluation.watches", caches::size)
                .description("Shared watches that policies need")
                .register(meters);
        Gauge.builder(
                        "plimsoll.evaluation.objects",
                        () -> caches.values().stream()
                                .mapToInt(ObjectCache::size)
                                .sum())
                .description("Objects in those watches")
                .register(meters);
        Gauge.builder("plimsoll.evaluation.cache.bytes", memory::total)
                .description("Memory that those objects take, by estimate")
                .register(meters);
    }

    /**
     * Opens and closes watches to fit the selectors, which come with the most deserving first. Returns the policies whose
     * watches changed.
     */
    public Set<PolicyKey> rebuild(Map<ObjectCache.Reader, WatchKey> needs, Runnable wake) {
        Map<WatchKey, WatchKey> plan = WatchPlan.of(new LinkedHashSet<>(needs.values()), this::canShare);
        Map<WatchKey, ObjectCache> wanted = new HashMap<>();
        Map<ObjectCache, Set<ObjectCache.Reader>> readers = new HashMap<>();
        Map<ObjectSelector, Route> next = new HashMap<>();
        Set<PolicyKey> moved = new HashSet<>();
        needs.forEach((reader, need) -> {
            WatchKey key = plan.get(need);
            ObjectCache cache = key == null ? null : wanted.computeIfAbsent(key, unused -> cacheOf(key, wake));
            if (cache != null) {
                readers.computeIfAbsent(cache, unused -> new HashSet<>()).add(reader);
            }
            // A selector that cannot have a watch of its own must hear of the troubles of the one that it shares.
            Route route = new Route(cache, cache != null && !need.equals(key) && !cache.troubled());
            next.put(reader.selector(), route);
            if (!route.equals(routes.get(reader.selector()))) {
                moved.add(reader.policy());
            }
        });
        readers.forEach(ObjectCache::serve);
        routes = next;
        for (WatchKey key : List.copyOf(Sets.difference(caches.keySet(), wanted.keySet()))) {
            requireNonNull(caches.remove(key)).close();
        }
        wanted.forEach((key, cache) -> {
            boolean fresh = caches.put(key, cache) == null;
            if (cache.needsDiscovery()) {
                discovery.addAfter(key, fresh ? Duration.ZERO : LOOK_AGAIN);
            }
        });
        return moved;
    }

    private ObjectCache cacheOf(WatchKey key, Runnable wake) {
        ObjectCache open = caches.get(key);
        return open != null ? open : new ObjectCache(key, memory, evictions, queue, wake);
    }

    /** A watch that works is never left for one that is loading, but nor is one opened beside such a one. */
    private boolean canShare(WatchKey wider, WatchKey narrower) {
        ObjectCache cache = caches.get(wider);
        return (cache != null && cache.synced())
                || (!caches.containsKey(narrower) && (cache == null || !cache.troubled()));
    }

    /** A kind that is not served has no objects, and {@code unserved} hears of it. */
    public List<CachedObject> objects(ObjectSelector selector, Consumer<PolicyProblem> unserved) {
        Route route = routes.get(selector);
        if (route == null) {
            throw new NotLoadedException();
        }
        ObjectCache cache = route.cache();
        if (cache == null) {
            throw new PolicyException(
                    selector.field(),
                    "needs a watch beyond the limit of " + WatchPlan.MOST_WATCHES
                            + "; let policies select fewer kinds or name fewer namespaces");
        }
        try {
            return cache.objects(selector.field(), unserved);
        } catch (PolicyException e) {
            throw route.borrowed() ? new NotLoadedException() : e;
        }
    }

    private void discover(WatchKey key) {
        ObjectCache cache = caches.get(key);
        if (cache == null || !cache.needsDiscovery()) {
            return;
        }
        try {
            new Discovery(api)
                    .find(key.apiVersion(), key.kind())
                    .ifPresentOrElse(type -> watch(cache, key, type), cache::notServed);
        } catch (ApiException e) {
            cache.undiscoverable(String.valueOf(e.getMessage()));
        }
        if (cache.needsDiscovery()) {
            discovery.addAfter(key, LOOK_AGAIN);
        }
    }

    private void watch(ObjectCache cache, WatchKey key, ResourceType type) {
        Api through = identity.connection(key.user());
        cache.found(
                type,
                () -> watches.watch(through, type, key.scope(), object -> {
                    if (cache.overBudget()) {
                        return null;
                    }
                    if (options.discardManagedFields()) {
                        object.withObjectProperty("metadata").remove("managedFields");
                    }
                    return new CachedObject(object);
                }));
    }

    @PreDestroy
    public void close() {
        discovery.close();
        evictions.shutdown();
    }
}
