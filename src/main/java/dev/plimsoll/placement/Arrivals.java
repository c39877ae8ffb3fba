package dev.plimsoll.placement;

import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.Size;
import dev.plimsoll.telemetry.PodEffect;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The pods that recently came to each node, which readings may not show yet. In a burst the scheduler runs ahead of the
 * pod watch, so a pod is also charged, for a few seconds, to the node that it will most likely get. Not thread-safe.
 */
final class Arrivals {
    private static final Duration GUESS_LIFETIME = Duration.ofSeconds(5);
    // What the scheduler itself assumes of a pod that requests nothing.
    private static final Size UNSPECIFIED = new Size(100, 200L << 20);

    private record Arrival(String node, Instant at, Size size) {}

    private final Duration warmup;
    private final Consumer<String> onChange;
    private final Map<String, Arrival> bound = new HashMap<>();
    private final Map<String, Arrival> guessed = new LinkedHashMap<>();
    private final Map<String, List<Arrival>> byNode = new HashMap<>();

    /** A pod counts until a reading is taken {@code warmup} after it came. {@code onChange} gets the node's name. */
    Arrivals(Duration warmup, Consumer<String> onChange) {
        this.warmup = warmup;
        this.onChange = onChange;
    }

    void bound(PodInfo pod) {
        Arrival arrival = new Arrival(pod.nodeName(), pod.scheduledAt(), sizeOf(pod));
        dropGuess(pod);
        Arrival before = bound.put(key(pod), arrival);
        if (!arrival.equals(before)) {
            unlink(before);
            link(arrival);
        }
    }

    void guess(PodInfo pod, String node, Instant now) {
        dropGuess(pod);
        if (!bound.containsKey(key(pod))) {
            Arrival arrival = new Arrival(node, now, sizeOf(pod));
            guessed.put(key(pod), arrival);
            link(arrival);
        }
    }

    void dropGuess(PodInfo pod) {
        unlink(guessed.remove(key(pod)));
    }

    void left(PodInfo pod) {
        dropGuess(pod);
        unlink(bound.remove(key(pod)));
    }

    void expireGuesses(Instant now) {
        Iterator<Arrival> oldestFirst = guessed.values().iterator();
        while (oldestFirst.hasNext()) {
            Arrival arrival = oldestFirst.next();
            if (arrival.at().plus(GUESS_LIFETIME).isAfter(now)) {
                return;
            }
            oldestFirst.remove();
            unlink(arrival);
        }
    }

    /** Forgets the pods that every reading since that time shows. */
    void forgetShownBy(Instant oldestReading) {
        bound.values().removeIf(arrival -> {
            boolean shown = shownBy(arrival.at(), oldestReading);
            if (shown) {
                unlink(arrival);
            }
            return shown;
        });
    }

    boolean shownBy(Instant arrivedAt, Instant readingAt) {
        return arrivedAt.plus(warmup).isBefore(readingAt);
    }

    Set<String> nodes() {
        return byNode.keySet();
    }

    /** How far the node's metric should rise above a reading taken at that time. */
    double rise(String node, Size real, PodEffect effect, Instant readingAt) {
        int pods = 0;
        Size requests = Size.ZERO;
        for (Arrival arrival : byNode.getOrDefault(node, List.of())) {
            if (!shownBy(arrival.at(), readingAt)) {
                pods++;
                requests = requests.plus(arrival.size());
            }
        }
        return effect.rise(pods, requests, real);
    }

    private void link(Arrival arrival) {
        byNode.computeIfAbsent(arrival.node(), node -> new ArrayList<>()).add(arrival);
        onChange.accept(arrival.node());
    }

    private void unlink(@Nullable Arrival arrival) {
        if (arrival != null) {
            byNode.computeIfPresent(arrival.node(), (node, arrivals) -> {
                arrivals.remove(arrival);
                return arrivals.isEmpty() ? null : arrivals;
            });
            onChange.accept(arrival.node());
        }
    }

    private static String key(PodInfo pod) {
        return pod.uid().isEmpty() ? pod.ref().key() : pod.uid();
    }

    private static Size sizeOf(PodInfo pod) {
        Size requests = pod.requests();
        return requests.cpuMillis() > 0 && requests.memoryBytes() > 0
                ? requests
                : new Size(
                        requests.cpuMillis() > 0 ? requests.cpuMillis() : UNSPECIFIED.cpuMillis(),
                        requests.memoryBytes() > 0 ? requests.memoryBytes() : UNSPECIFIED.memoryBytes());
    }
}
