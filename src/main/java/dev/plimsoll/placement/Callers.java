package dev.plimsoll.placement;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.Controller;
import dev.plimsoll.cluster.Feature;
import dev.plimsoll.cluster.ObjectRef;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.cluster.Settings;
import dev.plimsoll.cluster.Watch;
import dev.plimsoll.cluster.Watches;
import dev.plimsoll.plan.Plan;
import dev.plimsoll.plan.Step;
import dev.plimsoll.plan.Writer;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Which schedulers have called the extender. A scheduler keeps its connection to one replica, so each replica notes its
 * callers on a Lease, where the leader's rebalancing, and a later process, can see them.
 */
@ApplicationScoped
public class Callers implements Controller {
    private static final String ANNOTATION = "plimsoll.dev/callers";
    private static final String MANAGED_RESOURCE = "telemetry/scheduling";
    private static final Duration PRECISION = Duration.ofMinutes(10);
    private static final int MOST_CALLERS = 16;

    private final ObjectRef ref;
    private final Writer writer;
    private final Clock clock;
    private final Supplier<Watch<ObjectNode>> lease;
    private final Cache<String, Instant> seen = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MOST_CALLERS)
            .build();

    Callers(Watches watches, Writer writer, Settings settings, Clock clock) {
        this.ref = lease(settings.namespace());
        this.writer = writer;
        this.clock = clock;
        lease = Suppliers.memoize(() -> watches.watch(ref.type(), Watches.Scope.only(ref), object -> object));
    }

    static ObjectRef lease(String namespace) {
        return ResourceType.LEASE.named(namespace, "plimsoll-extender");
    }

    public void called(PodInfo pod) {
        seen.put(key(pod, pod.shape().requests().containsKey(MANAGED_RESOURCE)), clock.instant());
    }

    /** Whether the pod's scheduler has asked the extender about such a pod, when it placed this one or since. */
    public boolean consultedFor(PodInfo pod) {
        Map<String, Instant> known = stored();
        seen.asMap().forEach((key, at) -> known.merge(key, at, Comparators::max));
        // A call for a pod without the resource shows that the scheduler calls for every pod.
        return Stream.of(key(pod, false), key(pod, pod.shape().requests().containsKey(MANAGED_RESOURCE)))
                .map(key -> known.getOrDefault(key, Instant.MIN))
                .anyMatch(at -> at.plus(PRECISION).isAfter(pod.scheduledAt()));
    }

    private static String key(PodInfo pod, boolean managedResource) {
        return Ascii.truncate(pod.shape().schedulerName(), 253, "")
                + (managedResource ? " for " + MANAGED_RESOURCE : "");
    }

    private Map<String, Instant> stored() {
        Map<String, Instant> callers = new TreeMap<>();
        lease.get()
                .values()
                .forEach(object -> object.at("/metadata/annotations")
                        .path(ANNOTATION)
                        .asText()
                        .lines()
                        .forEach(line -> {
                            List<String> parts = Splitter.on(' ').limit(2).splitToList(line);
                            Integer minute = Ints.tryParse(parts.get(0));
                            if (minute != null && parts.size() == 2) {
                                callers.put(parts.get(1), Instant.ofEpochSecond(60L * minute));
                            }
                        }));
        return callers;
    }

    @Override
    public String name() {
        return "extender-callers";
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(Feature.REBALANCE) && settings.writes();
    }

    @Override
    public void start(Runnable wake) {
        lease.get().onStateChange(wake);
    }

    @Override
    public Optional<String> waitingFor() {
        return Optional.empty();
    }

    @Override
    public void observe() {
        Map<String, Instant> callers = stored();
        Map<String, Instant> news = Map.copyOf(Maps.filterEntries(
                seen.asMap(),
                call -> call.getValue()
                        .isAfter(
                                callers.getOrDefault(call.getKey(), Instant.MIN).plus(PRECISION))));
        if (news.isEmpty() || !lease.get().current()) {
            return;
        }
        callers.putAll(news);
        Optional<ObjectNode> existing = lease.get().get(ref.key());
        ObjectNode body = existing.map(ObjectNode::deepCopy).orElseGet(ref::skeleton);
        body.withObject("/metadata/annotations")
                .put(
                        ANNOTATION,
                        callers.entrySet().stream()
                                .sorted(Map.Entry.<String, Instant>comparingByValue()
                                        .reversed())
                                .limit(MOST_CALLERS)
                                .map(call -> call.getValue().getEpochSecond() / 60 + " " + call.getKey())
                                .collect(joining("\n")));
        String reason = "note which schedulers call the extender";
        writer.ensureOnAnyReplica(
                "placement",
                Plan.of(
                        existing.isPresent()
                                ? new Step.Replace(ref, body, reason)
                                : new Step.Create(ref, body, reason)),
                Api.TIMEOUT);
    }
}
