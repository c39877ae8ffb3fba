package dev.plimsoll.runtime.lease;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One candidate's rounds on a Lease. Expiry is timed on this process's monotonic clock from when it saw the lease
 * change, so clocks need not agree; the resourceVersion lets only one of two candidates win.
 */
final class LeaseElection {
    private final Api api;
    private final ObjectRef ref;
    private final String identity;
    private final Duration duration;
    private final Clock clock;
    private JsonNode seen = Json.object();
    private long seenAtNanos;
    private volatile long leadUntilNanos = System.nanoTime();

    LeaseElection(Api api, ObjectRef ref, String identity, Duration duration, Clock clock) {
        this.api = api;
        this.ref = ref;
        this.identity = identity;
        this.duration = duration;
        this.clock = clock;
    }

    /** False from the renew deadline on, even if this process was paused through it. */
    boolean leading() {
        return System.nanoTime() - leadUntilNanos < 0;
    }

    /** Takes or renews the lease, unless another holder is alive. */
    synchronized void round() {
        long startNanos = System.nanoTime();
        Optional<ObjectNode> stored = read();
        if (stored.filter(lease -> lease.at("/spec/holderIdentity").asText().equals(Leadership.WOUND_DOWN))
                .isPresent()) {
            leadUntilNanos = startNanos;
            return;
        }
        // A deleted lease changes nothing here: its last holder may still believe that it leads.
        stored.map(lease -> lease.path("spec"))
                .filter(spec -> !spec.equals(seen))
                .ifPresent(spec -> {
                    seen = spec.deepCopy();
                    seenAtNanos = System.nanoTime();
                });
        String holder = seen.path("holderIdentity").asText("");
        long silentSeconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - seenAtNanos);
        if (!holder.isEmpty()
                && !holder.equals(identity)
                && silentSeconds < seen.path("leaseDurationSeconds").asLong()) {
            leadUntilNanos = startNanos;
            return;
        }
        ObjectNode lease = stored.orElseGet(ref::skeleton);
        String now = DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss.SSSSSS'Z'")
                .withZone(ZoneOffset.UTC)
                .format(clock.instant());
        ObjectNode spec = lease.withObjectProperty("spec")
                .put("holderIdentity", identity)
                .put("leaseDurationSeconds", duration.toSeconds())
                .put("renewTime", now);
        if (!holder.equals(identity)) {
            spec.put("acquireTime", now)
                    .put("leaseTransitions", spec.path("leaseTransitions").asInt(-1) + 1);
        }
        ObjectNode written = stored.isPresent()
                ? send("PUT", ref.path(), lease)
                : send("POST", ref.type().path(ref.namespace()), lease);
        seen = written.path("spec");
        leadUntilNanos = startNanos + Leadership.renewDeadline(duration).toNanos();
    }

    /** Lets another replica take over at once. */
    synchronized void release() {
        boolean led = leading();
        leadUntilNanos = System.nanoTime();
        if (led) {
            read().filter(lease -> lease.at("/spec/holderIdentity").asText().equals(identity))
                    .ifPresent(lease -> {
                        lease.withObjectProperty("spec").remove("holderIdentity");
                        send("PUT", ref.path(), lease);
                    });
        }
    }

    private Optional<ObjectNode> read() {
        try {
            return Optional.of(send("GET", ref.path(), null));
        } catch (ApiException e) {
            if (e.notFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private ObjectNode send(String method, String path, @Nullable JsonNode body) {
        return api.send(method, path, Api.JSON, body, duration.dividedBy(3));
    }
}
