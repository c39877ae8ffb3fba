package dev.plimsoll.placement.extender;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.admission.ClientCertificates;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.BadInputException;
import dev.plimsoll.cluster.Feature;
import dev.plimsoll.cluster.Settings;
import dev.plimsoll.cluster.Threads;
import dev.plimsoll.cluster.http.BodyReader;
import dev.plimsoll.cluster.http.Replies;
import dev.plimsoll.placement.Callers;
import dev.plimsoll.placement.Placement;
import dev.plimsoll.placement.PlacementOptions;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.buffer.ByteBuf;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** {@code POST /scheduler/filter} and {@code /scheduler/prioritize}. */
@ApplicationScoped
class ExtenderRoutes {
    /** Under the scheduler's default timeout of five seconds. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(4);

    private static final long POLL_MILLIS = 20;
    /** A larger body would hold the event loop for more than a few milliseconds. */
    private static final int LARGE_BODY = 1 << 20;

    private final Placement placement;
    private final Callers callers;
    private final ClientCertificates clients;
    private final Settings settings;
    private final MeterRegistry meters;
    private final BodyReader bodies;
    private final Executor largeBodies = Threads.pool("extender", 1);

    ExtenderRoutes(
            Placement placement,
            Callers callers,
            ClientCertificates clients,
            Settings settings,
            PlacementOptions options,
            MeterRegistry meters) {
        this.placement = placement;
        this.callers = callers;
        this.clients = clients;
        this.settings = settings;
        this.meters = meters;
        bodies = new BodyReader(options.maxExtenderBody(), Duration.ofSeconds(10), "--max-extender-body");
    }

    void route(@Observes Router router) {
        if (settings.enabled(Feature.PLACEMENT)) {
            route(
                    router,
                    "filter",
                    request -> ExtenderReply.filter(request, placement.placer().filter(request.pod(), request)));
            route(
                    router,
                    "prioritize",
                    request ->
                            ExtenderReply.prioritize(request, placement.placer().prioritize(request.pod(), request)));
        }
    }

    private void route(Router router, String verb, Function<ExtenderRequest, ByteBuf> answer) {
        router.route("/scheduler/" + verb).handler(context -> {
            long start = System.nanoTime();
            context.addEndHandler(ended -> meters.timer(
                            "plimsoll.extender",
                            "verb",
                            verb,
                            "code",
                            String.valueOf(context.response().getStatusCode()))
                    .record(System.nanoTime() - start, TimeUnit.NANOSECONDS));
            if (clients.admit(context) && acceptable(context)) {
                bodies.read(context, body -> {
                    Executor executor = body.length > LARGE_BODY ? largeBodies : Runnable::run;
                    run(
                            executor,
                            context,
                            () -> respond(executor, context, ExtenderRequest.parse(body), answer, start));
                });
            }
        });
    }

    private boolean acceptable(RoutingContext context) {
        String type = requireNonNullElse(context.request().getHeader("Content-Type"), "");
        if (!context.request().method().equals(HttpMethod.POST)) {
            context.response().putHeader("Allow", "POST");
            Replies.error(context, 405, "the method must be POST");
        } else if (!type.regionMatches(true, 0, Api.JSON, 0, Api.JSON.length())) {
            Replies.error(context, 415, "Content-Type must be " + Api.JSON);
        } else {
            return true;
        }
        return false;
    }

    /** An empty cache would pass every node, so a call that comes too early waits, and then fails. */
    private void respond(
            Executor executor,
            RoutingContext context,
            ExtenderRequest request,
            Function<ExtenderRequest, ByteBuf> answer,
            long start) {
        Optional<String> waiting = placement.waitingFor(request.pod());
        if (waiting.isEmpty()) {
            callers.called(request.pod());
            Replies.json(context, 200, answer.apply(request));
        } else if (System.nanoTime() - start > PATIENCE_NANOS) {
            Replies.error(context, 503, "still waiting for " + waiting.get());
        } else {
            context.vertx()
                    .setTimer(
                            POLL_MILLIS,
                            id -> run(executor, context, () -> respond(executor, context, request, answer, start)));
        }
    }

    private static void run(Executor executor, RoutingContext context, Runnable work) {
        executor.execute(() -> {
            try {
                work.run();
            } catch (BadInputException e) {
                Replies.error(context, 400, String.valueOf(e.getMessage()));
            } catch (RuntimeException | OutOfMemoryError e) {
                context.fail(e);
            }
        });
    }
}
