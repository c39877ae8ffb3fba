package dev.plimsoll.feature.placement.extender;

import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.plimsoll.admission.tls.ClientCertificates;
import dev.plimsoll.decide.placement.scheduling.Candidates;
import dev.plimsoll.feature.placement.ExtenderCalls;
import dev.plimsoll.feature.placement.Placement;
import dev.plimsoll.feature.placement.PlacementFeature;
import dev.plimsoll.feature.placement.PlacementOptions;
import dev.plimsoll.feature.placement.Placer;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.http.BodyReader;
import dev.plimsoll.runtime.http.Replies;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.loop.Threads;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.buffer.ByteBuf;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** {@code POST /scheduler/filter}, {@code /scheduler/prioritize} and {@code /scheduler/preempt}. */
@ApplicationScoped
class ExtenderRoutes {
    /** Under the scheduler's default timeout of five seconds. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(4);

    private static final long POLL_MILLIS = 20;
    /** A larger body would hold the event loop for more than a few milliseconds. */
    private static final int LARGE_BODY = 1 << 20;

    private record Question(PodInfo pod, Supplier<ByteBuf> answer) {}

    private final Placement placement;
    private final ClientCertificates clients;
    private final Settings settings;
    private final MeterRegistry meters;
    private final BodyReader bodies;
    private final Executor largeBodies = Threads.pool("extender", 1);
    /** Callers with a certificate are all schedulers, and see each other's assumed pods. */
    private final ExtenderCalls.Connection certified = new ExtenderCalls.Connection(true);

    private final LoadingCache<HttpConnection, ExtenderCalls.Connection> anonymous =
            CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(() -> new ExtenderCalls.Connection(false)));

    ExtenderRoutes(
            Placement placement,
            ClientCertificates clients,
            Settings settings,
            PlacementOptions options,
            MeterRegistry meters) {
        this.placement = placement;
        this.clients = clients;
        this.settings = settings;
        this.meters = meters;
        bodies = new BodyReader(options.maxExtenderBody(), Duration.ofSeconds(10), "--max-extender-body");
    }

    void route(@Observes Router router) {
        if (!settings.enabled(PlacementFeature.NAME)) {
            return;
        }
        Placer placer = placement.placer();
        route(router, "filter", (body, connection) -> {
            ExtenderRequest request = new ExtenderRequest(body);
            return new Question(
                    request.pod(),
                    () -> ExtenderReply.filter(request, placer.filter(connection, request.pod(), request)));
        });
        route(router, "prioritize", (body, connection) -> {
            ExtenderRequest request = new ExtenderRequest(body);
            return new Question(
                    request.pod(),
                    () -> ExtenderReply.prioritize(request, placer.prioritize(connection, request.pod(), request)));
        });
        route(router, "preempt", (body, connection) -> {
            PreemptionRequest request = new PreemptionRequest(body);
            return new Question(
                    request.pod(),
                    () -> request.reply(placer.preempt(
                            connection, request.pod(), Candidates.named(request.nodes()), request.victimUids())));
        });
    }

    private void route(Router router, String verb, BiFunction<byte[], ExtenderCalls.Connection, Question> read) {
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
                ExtenderCalls.Connection connection = clients.required()
                        ? certified
                        : anonymous.getUnchecked(context.request().connection());
                bodies.read(context, body -> {
                    Executor executor = body.length > LARGE_BODY ? largeBodies : Runnable::run;
                    run(executor, context, () -> respond(executor, context, read.apply(body, connection), start));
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
    private void respond(Executor executor, RoutingContext context, Question question, long start) {
        Optional<String> waiting = placement.waitingFor(question.pod());
        if (waiting.isEmpty()) {
            Replies.json(context, 200, question.answer().get());
        } else if (System.nanoTime() - start > PATIENCE_NANOS) {
            Replies.error(context, 503, "still waiting for " + waiting.get());
        } else {
            context.vertx()
                    .setTimer(
                            POLL_MILLIS,
                            id -> run(executor, context, () -> respond(executor, context, question, start)));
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
