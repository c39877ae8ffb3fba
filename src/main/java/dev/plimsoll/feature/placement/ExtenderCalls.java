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
 * <p>In a burst the scheduler runs ahead of the watch, so a pod is assumed for a few seconds to be on the node that it
 * will most likely get. That counts only in answers on the same connection, which a scheduler keeps open. A scheduler
 * is known to call only once the very version of the pod that was asked about is bound. Thread-safe.
 */
public final class ExtenderCalls {
    private static final Duration ASSUMED_FOR = Duration.ofSeconds(5);
    private static final Duration CALL_LIFETIME = Duration.ofSeconds(30);
    /** More than a replica can answer while a pod is assumed, so a flood does not push out a scheduler's calls. */
    private static final int MOST_CALLS = 50_000;

    private static final int MOST_ASSUMED = 2_000;
    private static final int LONGEST_ID = 64;

    /** What is known of the caller at the other end of one connection. */
    public static final class Connection {
        private final boolean certified;
        private final Map<String, Call> calls = new HashMap<>();
        private final Map<String, Arrival> assumed = new HashMap<>();
        /** Whether its pods are assumed before the watch shows them. */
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
        private @Nullable Arrival likely;

        Call(Connection connection, PodInfo pod, Instant at) {
            this.connection = connection;
            this.uid = pod.uid();
            this.resourceVersion = pod.resourceVersion();
            this.at = at;
        }

        void assume() {
            if (likely != null && connection.assumed.size() < MOST_ASSUMED) {
                connection.assumed.put(uid, likely);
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

    /** Notes a call, and gives the other pods assumed on the connection: none must count against itself. */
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
        Instant oldest = now.minus(ASSUMED_FOR);
        connection.assumed.values().removeIf(other -> other.at().isBefore(oldest));
        return List.copyOf(connection.assumed.values());
    }

    /** Where the pod that was just {@link #asked} about will most likely go. */
    synchronized void assume(Connection connection, PodInfo pod, String node) {
        Call call = connection.calls.get(pod.uid());
        if (call != null) {
            call.likely = Arrival.of(pod, node, call.at);
            if (connection.trusted || pending.test(pod)) {
                call.assume();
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
                call.assume();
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
            connection.calls.values().forEach(Call::assume);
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
        call.connection.assumed.remove(call.uid);
    }
}
