package dev.plimsoll.admission;

import dev.plimsoll.runtime.loop.Retry;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;

/**
 * Moves the API server off a replica that is stopping. It keeps its connections after the Service has dropped the pod,
 * and never repeats a review that was cut off, so each one in flight at the end would fail.
 */
@Singleton
final class ReviewDrain {
    private static final long QUIET_NANOS = Duration.ofSeconds(1).toNanos();
    private static final Retry WAIT = Retry.every(Duration.ofMillis(50), Duration.ofSeconds(5));

    private volatile long quietAt = System.nanoTime();
    private volatile boolean stopping;

    void register(@Observes Router router) {
        router.route(Endpoint.ROUTES + "*").order(-1).handler(this::arrived);
    }

    private void arrived(RoutingContext context) {
        quietAt = System.nanoTime() + QUIET_NANOS;
        if (stopping) {
            context.response().putHeader("Connection", "close");
        }
        context.next();
    }

    /** By the time of the usual ShutdownEvent the ports are closed. */
    void drain(@Observes ShutdownDelayInitiatedEvent event) {
        stopping = true;
        var unused = WAIT.until(() -> System.nanoTime() - quietAt >= 0);
    }
}
