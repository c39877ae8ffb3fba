package dev.plimsoll.feature.placement;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.plimsoll.model.PodInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Recent calls to the extender, until the pod watch bears them out. Anybody can call, and a tenant can name real pods of
 * its own, so a call by itself changes nothing that others see.
 *
 * <p>In a burst the scheduler runs ahead of the watch, so a pod is charged for a few seconds to the node that it will
 * most likely get. Such a guess counts only in answers on the same connection, which a scheduler keeps open. A scheduler
 * is known to call only once the very version of the pod that was asked about is bound. Thread-safe.
 */
public final class ExtenderCalls {
    private static final Duration GUESS_LIFETIME = Duration.ofSeconds(5);
    private static final Duration CALL_LIFETIME = Duration.ofSeconds(30);
    /** More than a replica can answer within a guess's lifetime, so a flood does not cost a scheduler its guesses. */
    private static final int MOST_CALLS = 50_000;

    private static final int MOST_GUESSES = 2_000;
    private static final int LONGEST_ID = 64;

    /** What is known of the caller at the other end of one connection. */
    public static final class Connection {
        private final boolean certified;
        private final Map<String, Call> calls = new HashMap<>();
        private final Map<String, Arrival> guesses = new HashMap<>();
        /** Whether its guesses count before the watch shows their pods. */
        private boolean trusted;

        /** {@code certified}: the caller has shown a certificate from {@code --client-ca}. */
        public Connection(boolean certified) {
            this.certified = certified;
            trusted = certified;
        }
    }

    /** Told of a pod whose scheduler is known to call the extender. */
    @FunctionalInterface
    interface Listener {
        void consulted(PodInfo pod, boolean certified);
    }

    private static final class Call {
        private final Connection connection;
        private final String uid;
        private final String resourceVersion;
        private final Instant at;
        private @Nullable Arrival guess;

        Call(Connection connection, PodInfo pod, Instant at) {
            this.connection = connection;
            this.uid = pod.uid();
            this.resourceVersion = pod.resourceVersion();
            this.at = at;
        }

        void countGuess() {
            if (guess != null && connection.guesses.size() < MOST_GUESSES) {
                connection.guesses.put(uid, guess);
            }
        }
    }

    private final Predicate<PodInfo> pending;
    private final Listener listener;
    private final Set<Call> oldestFirst = new LinkedHashSet<>();
    private final SetMultimap<String, Call> byPod = HashMultimap.create(16, 1);

    /** {@code pending} tells whether the cluster has that pod, without a node. */
    ExtenderCalls(Predicate<PodInfo> pending, Listener listener) {
        this.pending = pending;
        this.listener = listener;
    }

    /** Notes a call, and gives the connection's guesses for other pods: none must be held against its own first choice. */
    synchronized List<Arrival> asked(Connection connection, PodInfo pod, Instant now) {
        expire(now);
        Call earlier = connection.calls.get(pod.uid());
        if (earlier != null) {
            forget(earlier);
        }
        if (connection.certified) {
            listener.consulted(pod, true);
        }
        if (!pod.uid().isEmpty()
                && pod.uid().length() <= LONGEST_ID
                && pod.resourceVersion().length() <= LONGEST_ID) {
            Call call = new Call(connection, pod, now);
            connection.calls.put(call.uid, call);
            byPod.put(call.uid, call);
            oldestFirst.add(call);
        }
        Instant oldest = now.minus(GUESS_LIFETIME);
        connection.guesses.values().removeIf(guess -> guess.at().isBefore(oldest));
        return List.copyOf(connection.guesses.values());
    }

    /** Where the pod that was just {@link #asked} about will most likely go. */
    synchronized void guess(Connection connection, PodInfo pod, String node) {
        Call call = connection.calls.get(pod.uid());
        if (call != null) {
            call.guess = Arrival.of(pod, node, call.at);
            if (connection.trusted || pending.test(pod)) {
                call.countGuess();
            }
        }
    }

    synchronized void podChanged(@Nullable PodInfo before, @Nullable PodInfo after, Instant now) {
        expire(now);
        PodInfo earlier = before != null && after != null && before.uid().equals(after.uid()) ? before : null;
        if (before != null && earlier == null) {
            List.copyOf(byPod.get(before.uid())).forEach(this::forget);
        }
        if (after == null || !byPod.containsKey(after.uid())) {
            return;
        }
        for (Call call : List.copyOf(byPod.get(after.uid()))) {
            if (after.nodeName().isEmpty()) {
                call.countGuess();
                continue;
            }
            forget(call);
            if (earlier != null && earlier.nodeName().isEmpty()) {
                trust(call.connection);
                if (earlier.resourceVersion().equals(call.resourceVersion)) {
                    listener.consulted(after, false);
                }
            }
        }
    }

    private static void trust(Connection connection) {
        if (!connection.trusted) {
            connection.trusted = true;
            connection.calls.values().forEach(Call::countGuess);
        }
    }

    private void expire(Instant now) {
        while (!oldestFirst.isEmpty()) {
            Call oldest = oldestFirst.iterator().next();
            if (oldestFirst.size() < MOST_CALLS && oldest.at.plus(CALL_LIFETIME).isAfter(now)) {
                return;
            }
            forget(oldest);
        }
    }

    private void forget(Call call) {
        oldestFirst.remove(call);
        byPod.remove(call.uid, call);
        call.connection.calls.remove(call.uid);
        call.connection.guesses.remove(call.uid);
    }
}
