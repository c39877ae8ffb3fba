package dev.plimsoll.admission;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.http.BodyReader;
import dev.plimsoll.runtime.http.Replies;
import dev.plimsoll.runtime.kube.ApiException;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jboss.logging.Logger;

/** {@code POST /admission/<name>/<secret>}, and {@code /admission/<route>} for a webhook that fails closed. */
@Singleton
final class AdmissionRoutes {
    private static final Logger LOG = Logger.getLogger(AdmissionRoutes.class);
    private static final Duration BODY_TIMEOUT = Duration.ofSeconds(10);

    private final EnabledWebhooks webhooks;
    private final PathSecrets secrets;
    private final MeterRegistry meters;
    private final BodyReader bodies;

    AdmissionRoutes(EnabledWebhooks webhooks, PathSecrets secrets, AdmissionOptions options, MeterRegistry meters) {
        this.webhooks = webhooks;
        this.secrets = secrets;
        this.meters = meters;
        bodies = new BodyReader(options.bodyLimit(), BODY_TIMEOUT, "--max-admission-body");
    }

    void register(@Observes Router router) {
        router.route(Endpoint.ROUTES + ":name/:secret")
                .handler(context -> handle(
                        context,
                        Optional.of(context.pathParam("name"))
                                .filter(name -> secrets.accepts(context.pathParam("secret"))),
                        false));
        router.route(Endpoint.ROUTES + ":route")
                .handler(context -> handle(context, webhooks.atOpenRoute(context.pathParam("route")), true));
    }

    /** {@code permitted} is the webhook's name, or empty if this caller may not use it. */
    private void handle(RoutingContext context, Optional<String> permitted, boolean failsClosed) {
        String name = permitted.orElse("");
        Optional<Function<Review, CompletionStage<Reply>>> reviewer = reviewer(name);
        if (!context.request().isSSL()) {
            Replies.error(context, 403, "admission reviews are served on the HTTPS port only");
        } else if (permitted.isEmpty()) {
            Replies.error(context, 403, "only the API server may call this, at the path in the webhook configuration");
        } else if (reviewer.isEmpty()) {
            Replies.error(context, 404, "there is no such webhook, or its feature is off");
        } else if (!context.request().method().equals(HttpMethod.POST)) {
            context.response().putHeader("Allow", "POST");
            Replies.error(context, 405, "send an AdmissionReview with POST");
        } else {
            bodies.read(context, body -> answer(context, name, reviewer.get(), failsClosed, body));
        }
    }

    private Optional<Function<Review, CompletionStage<Reply>>> reviewer(String name) {
        if (name.equals(PathProbe.ROUTE)) {
            return Optional.of(review -> CompletableFuture.completedFuture(PathProbe.reply(review)));
        }
        return Optional.ofNullable(webhooks.all().get(name)).map(webhook -> webhook::review);
    }

    private void answer(
            RoutingContext context,
            String name,
            Function<Review, CompletionStage<Reply>> reviewer,
            boolean failsClosed,
            byte[] body) {
        Timer.Sample clock = Timer.start(meters);
        Review review;
        try {
            review = Review.parse(body);
        } catch (BadInputException e) {
            Replies.error(context, 400, String.valueOf(e.getMessage()));
            return;
        }
        String uid = review.uid();
        Future.fromCompletionStage(
                        CompletableFuture.completedFuture(review).thenCompose(reviewer),
                        context.vertx().getOrCreateContext())
                .onComplete(outcome -> {
                    Reply reply = outcome.succeeded() ? outcome.result() : failure(name, failsClosed, outcome.cause());
                    String result = outcome.succeeded() ? reply.result() : "error";
                    clock.stop(meters.timer("plimsoll.admission.reviews", "webhook", name, "result", result));
                    Replies.json(context, 200, reply.toReview(uid).toString().getBytes(UTF_8));
                });
    }

    private static Reply failure(String name, boolean failsClosed, Throwable error) {
        Throwable cause = error instanceof CompletionException ? requireNonNullElse(error.getCause(), error) : error;
        String message = "Plimsoll's " + name + " webhook could not check this request";
        String detail = message + ": " + requireNonNullElse(cause.getMessage(), cause);
        boolean expected = cause instanceof ApiException || cause instanceof BadInputException;
        LOG.warn(detail, expected ? null : cause);
        return failsClosed ? Reply.fail(message) : Reply.allow().withWarning(detail + ". It let the request pass");
    }
}
