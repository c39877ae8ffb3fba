package dev.plimsoll.faults;

import com.google.common.collect.Range;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;

/** What only the run knows, and the invariants need. */
final class Facts {
    enum Webhook {
        NODE_SIZE,
        GUARD
    }

    private record Lapse(Set<Webhook> webhooks, Range<Long> revisions) {}

    private final Map<String, NavigableSet<Instant>> hotSamples = new ConcurrentHashMap<>();
    private final Map<String, NavigableSet<Instant>> attempts = new ConcurrentHashMap<>();
    private final List<Lapse> lapses = new CopyOnWriteArrayList<>();

    /** The source gave a true, current reading that shows the node hot. */
    void servedHot(String node, Instant at) {
        hotSamples.computeIfAbsent(node, name -> new ConcurrentSkipListSet<>()).add(at);
    }

    boolean servedHotBetween(String node, Instant from, Instant to) {
        return !hotSamples
                .getOrDefault(node, new TreeSet<>())
                .subSet(from, true, to, true)
                .isEmpty();
    }

    void attempted(String pod, Instant at) {
        attempts.computeIfAbsent(pod, name -> new ConcurrentSkipListSet<>()).add(at);
    }

    /** Earlier attempts were on another pod of that name. */
    Optional<Instant> firstAttempt(String pod, Instant createdAt) {
        return Optional.ofNullable(attempts.getOrDefault(pod, new TreeSet<>()).ceiling(createdAt));
    }

    /** Between those revisions the webhooks were not bound to answer, and they fail open. */
    void lapsed(long from, long to, Webhook... webhooks) {
        lapses.add(new Lapse(Set.of(webhooks), Range.closed(from, to)));
    }

    boolean inLapse(Webhook webhook, long revision) {
        return lapses.stream()
                .anyMatch(lapse -> lapse.webhooks.contains(webhook) && lapse.revisions.contains(revision));
    }
}
