package dev.plimsoll.faults;

import java.time.Instant;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;

/** What only the run knows, and the invariants need. */
final class Facts {
    private final Map<String, NavigableSet<Instant>> hotSamples = new ConcurrentHashMap<>();
    private final Map<String, NavigableSet<Instant>> attempts = new ConcurrentHashMap<>();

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
}
