package dev.plimsoll.evaluation;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.ApiException;
import dev.plimsoll.cluster.Discovery;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.cluster.Watch;
import dev.plimsoll.cluster.Watches;
import dev.plimsoll.cluster.WorkQueue;
import dev.plimsoll.evaluation.policy.Candidate;
import dev.plimsoll.evaluation.policy.PolicyId;
import dev.plimsoll.evaluation.policy.Selector;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Watches exactly what the policies select, once for all of them. */
@Singleton
final class SharedWatches {
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(2);

    private final Api api;
    private final Watches watches;
    private final EvaluationQueue queue;
    private final EvaluationOptions options;
    private final Map<CacheKey, KindCache> caches = new ConcurrentHashMap<>();
    // An aggregated API that is down may hang until the timeout, and must not hold up other kinds.
    private final WorkQueue<CacheKey> discovery =
            new WorkQueue<>("discovery", 16, LOOK_AGAIN, LOOK_AGAIN, this::discover);
    private volatile Map<Selector, KindCache> routes = Map.of();

    SharedWatches(Api api, Watches watches, EvaluationQueue queue, EvaluationOptions options, MeterRegistry meters) {
        this.api = api;
        this.watches = watches;
        this.queue = queue;
        this.options = options;
        Gauge.builder("plimsoll.evaluation.watches", caches::size)
                .description("Shared watches that policies need")
                .register(meters);
        Gauge.builder(
                        "plimsoll.evaluation.objects",
                        () -> caches.values().stream().mapToInt(KindCache::size).sum())
                .description("Objects in those watches")
                .register(meters);
    }

    /**
     * Opens and closes watches to fit the selectors, each with the key that it needs. A selector of one namespace reads
     * the watch of all namespaces if another needs that and it works. Returns the policies whose watches changed.
     */
    Set<PolicyId> rebuild(Map<KindCache.Reader, CacheKey> needs, Runnable wake) {
        Set<CacheKey> needed = Set.copyOf(needs.values());
        Map<CacheKey, Set<KindCache.Reader>> wanted = new HashMap<>();
        needs.forEach((reader, key) -> {
            KindCache wide = needed.contains(key.everywhere()) ? caches.get(key.everywhere()) : null;
            wanted.computeIfAbsent(wide != null && wide.synced() ? key.everywhere() : key, unused -> new HashSet<>())
                    .add(reader);
        });
        Set<PolicyId> moved = new HashSet<>();
        Map<Selector, KindCache> next = new HashMap<>();
        wanted.forEach((key, readers) -> {
            boolean fresh = !caches.containsKey(key);
            KindCache cache = caches.computeIfAbsent(key, unused -> new KindCache(key, queue, wake));
            cache.serve(readers).forEach(reader -> moved.add(reader.policy()));
            readers.forEach(reader -> next.put(reader.selector(), cache));
            if (cache.needsDiscovery()) {
                discovery.addAfter(key, fresh ? Duration.ZERO : LOOK_AGAIN);
            }
        });
        routes = next;
        for (CacheKey key : List.copyOf(Sets.difference(caches.keySet(), wanted.keySet()))) {
            requireNonNull(caches.remove(key)).close();
        }
        return moved;
    }

    List<Candidate> objects(Selector selector) {
        KindCache cache = routes.get(selector);
        if (cache == null) {
            throw new NotLoadedException();
        }
        return cache.objects(selector.field());
    }

    private void discover(CacheKey key) {
        KindCache cache = caches.get(key);
        if (cache == null || !cache.needsDiscovery()) {
            return;
        }
        try {
            new Discovery(api)
                    .find(key.apiVersion(), key.kind())
                    .ifPresentOrElse(type -> cache.found(type, () -> watch(key, type)), cache::notServed);
        } catch (ApiException e) {
            cache.undiscoverable(String.valueOf(e.getMessage()));
        }
        if (cache.needsDiscovery()) {
            discovery.addAfter(key, LOOK_AGAIN);
        }
    }

    private Watch<Candidate> watch(CacheKey key, ResourceType type) {
        Api through = key.user().isEmpty() ? api : api.impersonating(key.user());
        return watches.watch(through, type, Watches.Scope.namespace(key.namespace()), object -> {
            if (options.discardManagedFields()) {
                object.withObjectProperty("metadata").remove("managedFields");
            }
            return new Candidate(object);
        });
    }

    @PreDestroy
    void close() {
        discovery.close();
    }
}
