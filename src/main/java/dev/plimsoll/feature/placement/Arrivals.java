package dev.plimsoll.feature.placement;

import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The pods that were recently bound to each node, which readings may not show yet. Not thread-safe. */
final class Arrivals {
    private final Duration warmup;
    private final Consumer<String> onChange;
    private final Map<String, Arrival> bound = new HashMap<>();
    private final Map<String, List<Arrival>> byNode = new HashMap<>();

    /** A pod counts until a reading is taken {@code warmup} after it came. {@code onChange} gets the node's name. */
    Arrivals(Duration warmup, Consumer<String> onChange) {
        this.warmup = warmup;
        this.onChange = onChange;
    }

    void bound(PodInfo pod) {
        Arrival arrival = Arrival.of(pod, pod.nodeName(), pod.scheduledAt());
        Arrival before = bound.put(pod.uid(), arrival);
        if (!arrival.equals(before)) {
            unlink(before);
            link(arrival);
        }
    }

    void left(PodInfo pod) {
        unlink(bound.remove(pod.uid()));
    }

    List<Arrival> among(Collection<String> uids) {
        return uids.stream().distinct().map(bound::get).filter(Objects::nonNull).toList();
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
}
