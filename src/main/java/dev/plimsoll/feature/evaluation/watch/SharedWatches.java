package dev.plimsoll.feature.evaluation.watch;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.plimsoll.feature.evaluation.EvaluationMemory;
import dev.plimsoll.feature.evaluation.EvaluationOptions;
import dev.plimsoll.feature.evaluation.PolicyMetadata;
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
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Watches exactly what the policies select, once for all of them, within one budget of memory. */
@Singleton
public final class SharedWatches {
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(2);
    private static final int THREADS_PER_KIND = 4;

    /** A borrowed cache is wider than the selector needs, so its failures are not the selector's. */
    private record Route(@Nullable ObjectCache cache, boolean borrowed) {}

    private record Need(PolicyKey policy, ObjectSelector selector, WatchKey key) {}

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
    // An object takes several times its size while it is read, so few are read at once. One slow kind delays no other.
    private final Map<ResourceType, Executor> threads = new ConcurrentHashMap<>();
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

    /** Opens and closes watches to fit the policies' selectors. Returns the policies whose watches changed. */
    public Set<PolicyKey> rebuild(Map<PolicyMetadata, List<ObjectSelector>> policies, Runnable wake) {
        // Those with the fewest selectors come first, so that one with hundreds is the one to go without.
        List<Need> needs = policies.entrySet().stream()
                .sorted(Comparator.comparingInt((Map.Entry<PolicyMetadata, List<ObjectSelector>> entry) ->
                                entry.getValue().size())
                        .thenComparing(entry -> entry.getKey().id()))
                .flatMap(entry -> entry.getValue().stream()
                        .map(selector -> new Need(
                                entry.getKey().id(),
                                selector,
                                WatchKey.of(selector, entry.getKey().user()))))
                .toList();
        Map<WatchKey, WatchKey> plan =
                WatchPlan.of(needs.stream().map(Need::key).distinct().toList(), this::canShare);
        Map<WatchKey, ObjectCache> wanted = new HashMap<>();
        Map<ObjectCache, Map<ObjectSelector, PolicyKey>> readers = new HashMap<>();
        Map<ObjectSelector, Route> next = new HashMap<>();
        Set<PolicyKey> moved = new HashSet<>();
        for (Need need : needs) {
            WatchKey key = plan.get(need.key());
            ObjectCache cache = key == null ? null : wanted.computeIfAbsent(key, unused -> cacheOf(key, wake));
            if (cache != null) {
                readers.computeIfAbsent(cache, unused -> new HashMap<>()).put(need.selector(), need.policy());
            }
            // A selector that cannot have a watch of its own must hear of the failures of the one that it shares.
            Route route = new Route(cache, cache != null && !need.key().equals(key) && !cache.failing());
            next.put(need.selector(), route);
            if (!route.equals(routes.get(need.selector()))) {
                moved.add(need.policy());
            }
        }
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
        return open != null ? open : new ObjectCache(key, memory, queue, wake);
    }

    /** A watch that works is never left for one that is loading, but nor is one opened beside such a one. */
    private boolean canShare(WatchKey wider, WatchKey narrower) {
        ObjectCache cache = caches.get(wider);
        return (cache != null && cache.synced())
                || (!caches.containsKey(narrower) && (cache == null || !cache.failing()));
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
                    .ifPresentOrElse(type -> cache.found(type, () -> prepare(key, type)), cache::notServed);
        } catch (ApiException e) {
            cache.undiscoverable(String.valueOf(e.getMessage()));
        }
        if (cache.needsDiscovery()) {
            discovery.addAfter(key, LOOK_AGAIN);
        }
    }

    private Watch<CachedObject> prepare(WatchKey key, ResourceType type) {
        Executor pool = threads.computeIfAbsent(type, unused -> Threads.pool(type.plural(), THREADS_PER_KIND));
        return watches.prepare(identity.connection(key.user()), type, key.scope(), pool, object -> {
            if (options.discardManagedFields()) {
                object.withObjectProperty("metadata").remove("managedFields");
            }
            return CachedObject.of(object);
        });
    }

    @PreDestroy
    public void close() {
        discovery.close();
    }
}
