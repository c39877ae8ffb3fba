package dev.plimsoll.feature.placement;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.loop.Controller;
import dev.plimsoll.runtime.watch.Watch;
import dev.plimsoll.runtime.watch.Watches;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Step;
import dev.plimsoll.runtime.write.Writer;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Which schedulers are known to call the extender. A scheduler keeps its connection to one replica, so each replica notes
 * its callers on a Lease, where the leader, and a later process, can see them.
 */
@ApplicationScoped
public class Callers implements Controller {
    private static final String ANNOTATION = "plimsoll.dev/callers";
    private static final String MANAGED_RESOURCE = "telemetry/scheduling";
    private static final Duration PRECISION = Duration.ofMinutes(10);
    private static final int MOST_CALLERS = 1000;
    /** So that all callers fit in one annotation. */
    private static final int LONGEST_NAME = 128;

    private record Stored(ObjectNode lease, Map<String, Instant> callers) {}

    private final ObjectRef ref;
    private final Writer writer;
    private final boolean writes;
    private final Clock clock;
    private final Watch<Stored> lease;
    private final Cache<String, Instant> seen = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MOST_CALLERS)
            .build();

    Callers(Watches watches, Writer writer, Settings settings, Clock clock) {
        this.ref = lease(settings.namespace());
        this.writer = writer;
        this.writes = settings.writes();
        this.clock = clock;
        lease = watches.prepare(ref.type(), Watches.Scope.only(ref), object -> new Stored(object, parse(object)));
    }

    static ObjectRef lease(String namespace) {
        return ResourceType.LEASE.named(namespace, "plimsoll-extender");
    }

    /**
     * A tenant can ask about a pod of its own just before any scheduler binds it. So without a certificate a pod vouches
     * only for its namespace, unless no tenant can know that namespace's pods.
     */
    void consulted(PodInfo pod, boolean certified) {
        boolean everywhere =
                certified || List.of("kube-system", ref.namespace()).contains(pod.namespace());
        seen.put(key(pod, asksForResource(pod), everywhere), clock.instant());
    }

    /** Whether the pod's scheduler has asked the extender about such a pod, when it placed this one or since. */
    public boolean consultedFor(PodInfo pod) {
        Map<String, Instant> stored = stored();
        return keysFor(pod)
                .flatMap(key -> Stream.of(stored.get(key), seen.getIfPresent(key)))
                .anyMatch(at -> at != null && at.plus(PRECISION).isAfter(pod.scheduledAt()));
    }

    /** A call for a pod without the resource shows that the scheduler calls for every pod. */
    private static Stream<String> keysFor(PodInfo pod) {
        return Stream.of(false, asksForResource(pod))
                .flatMap(managed -> Stream.of(key(pod, managed, true), key(pod, managed, false)));
    }

    private static boolean asksForResource(PodInfo pod) {
        return pod.shape().requests().containsKey(MANAGED_RESOURCE);
    }

    private static String key(PodInfo pod, boolean managedResource, boolean everywhere) {
        return Ascii.truncate(pod.shape().schedulerName(), LONGEST_NAME, "")
                + (managedResource ? " for " + MANAGED_RESOURCE : "")
                + (everywhere ? "" : " in " + pod.namespace());
    }

    private Map<String, Instant> stored() {
        return lease.get(ref.key()).map(Stored::callers).orElse(Map.of());
    }

    private static Map<String, Instant> parse(ObjectNode lease) {
        Map<String, Instant> callers = new TreeMap<>();
        lease.at("/metadata/annotations").path(ANNOTATION).asText().lines().forEach(line -> {
            List<String> parts = Splitter.on(' ').limit(2).splitToList(line);
            Integer minute = Ints.tryParse(parts.get(0));
            if (minute != null && parts.size() == 2) {
                callers.put(parts.get(1), Instant.ofEpochSecond(60L * minute));
            }
        });
        return callers;
    }

    @Override
    public String name() {
        return "extender-callers";
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.needed(PlacementFeature.CALLERS);
    }

    @Override
    public void start(Runnable wake) {
        lease.start().onStateChange(wake);
    }

    @Override
    public Optional<String> waitingFor() {
        return Optional.empty();
    }

    @Override
    public void observe() {
        Map<String, Instant> callers = new TreeMap<>(stored());
        Map<String, Instant> news = Map.copyOf(Maps.filterEntries(
                seen.asMap(),
                call -> call.getValue()
                        .isAfter(
                                callers.getOrDefault(call.getKey(), Instant.MIN).plus(PRECISION))));
        if (!writes || news.isEmpty() || !lease.current()) {
            return;
        }
        callers.putAll(news);
        Optional<ObjectNode> existing = lease.get(ref.key()).map(Stored::lease);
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
