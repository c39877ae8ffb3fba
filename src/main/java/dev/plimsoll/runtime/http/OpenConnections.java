package dev.plimsoll.runtime.http;

import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Chooses which connections to close. At the limit the newcomer is let in, and the address with the most connections
 * loses its least useful one: refusing newcomers would let one pod shut out the API server and the scheduler.
 */
final class OpenConnections {
    static final Duration HEADER_TIMEOUT = Duration.ofSeconds(10);

    /** A real caller has finished its handshake and its headers by then. */
    private static final long PROMPT_NANOS = Duration.ofMillis(500).toNanos();

    /** In the order in which they are given up. */
    enum Phase {
        AWAITING_HEADERS,
        IDLE,
        SERVING
    }

    static final class Caller {
        final String address;
        final Runnable hangUp;
        private volatile Phase phase = Phase.AWAITING_HEADERS;
        private volatile long sinceNanos;

        Caller(String address, Runnable hangUp, long nowNanos) {
            this.address = address;
            this.hangUp = hangUp;
            sinceNanos = nowNanos;
        }

        Phase phase() {
            return phase;
        }

        void enter(Phase next, long nowNanos) {
            sinceNanos = nowNanos;
            phase = next;
        }

        private Phase worth(long nowNanos) {
            return phase == Phase.AWAITING_HEADERS && nowNanos - sinceNanos < PROMPT_NANOS ? Phase.IDLE : phase;
        }
    }

    private final int limit;
    private final Map<String, Set<Caller>> byAddress = new HashMap<>();
    private int count;

    OpenConnections(int limit) {
        this.limit = limit;
    }

    /** Gives the one that must make room, if any. */
    synchronized Optional<Caller> add(Caller newcomer, long nowNanos) {
        Optional<Caller> displaced = Optional.empty();
        if (count >= limit) {
            displaced = Optional.of(Collections.min(
                    Collections.max(byAddress.values(), Comparator.comparingInt(Set::size)),
                    Comparator.comparing((Caller caller) -> caller.worth(nowNanos))
                            .thenComparingLong(caller -> caller.sinceNanos - nowNanos)));
        }
        displaced.ifPresent(this::remove);
        byAddress.computeIfAbsent(newcomer.address, address -> new HashSet<>()).add(newcomer);
        count++;
        return displaced;
    }

    synchronized void remove(Caller caller) {
        Set<Caller> ofAddress = byAddress.get(caller.address);
        if (ofAddress != null && ofAddress.remove(caller)) {
            count--;
            if (ofAddress.isEmpty()) {
                byAddress.remove(caller.address);
            }
        }
    }

    synchronized List<Caller> overdue(long nowNanos) {
        return byAddress.values().stream()
                .flatMap(Set::stream)
                .filter(caller -> caller.phase == Phase.AWAITING_HEADERS
                        && nowNanos - caller.sinceNanos > HEADER_TIMEOUT.toNanos())
                .toList();
    }
}
