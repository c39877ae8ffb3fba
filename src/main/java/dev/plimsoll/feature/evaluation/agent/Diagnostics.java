package dev.plimsoll.feature.evaluation.agent;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import dev.plimsoll.admission.tls.CertificateAuthority;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.kube.CallerReviews;
import io.quarkus.micrometer.runtime.export.handlers.PrometheusHandler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import javax.net.ssl.X509KeyManager;

/** The agent's metrics port: {@code /metrics} over HTTPS, for callers whom the cluster allows to get that URL. */
@ApplicationScoped
public class Diagnostics {
    private static final String PATH = "/metrics";
    private static final String BEARER = "Bearer ";
    private static final Duration CERTIFICATE_LIFE = Duration.ofDays(3650);

    private final Vertx vertx;
    private final CallerReviews reviews;
    private final Clock clock;

    Diagnostics(Vertx vertx, Api api, Clock clock) {
        this.vertx = vertx;
        reviews = new CallerReviews(api);
        this.clock = clock;
    }

    /** An insecure port is plain HTTP and open to all. A secure one signs its own certificate, as upstream's does. */
    public void listen(String host, int port, boolean insecure) {
        HttpServerOptions options =
                new HttpServerOptions().setHost(host).setPort(port).setIdleTimeout(60);
        Router router = Router.router(vertx);
        if (!insecure) {
            router.route(PATH).blockingHandler(this::authorize, false);
            var keys = CertificateAuthority.create("sveltos-agent-ca", clock.instant(), CERTIFICATE_LIFE)
                    .issue("sveltos-agent", List.of("localhost", "127.0.0.1"), clock.instant(), CERTIFICATE_LIFE)
                    .keyManagers();
            options.setSsl(true).setKeyCertOptions(KeyCertOptions.wrap((X509KeyManager) keys[0]));
        }
        router.route(PATH)
                .handler(Diagnostics::askForPlainText)
                .handler(new PrometheusHandler(false, Optional.empty()));
        try {
            vertx.createHttpServer(options)
                    .requestHandler(router)
                    .listen()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } catch (CompletionException e) {
            throw new IllegalStateException(
                    "--diagnostics-address: cannot listen on " + host + ":" + port + ": "
                            + Throwables.getRootCause(e).getMessage(),
                    e);
        }
    }

    private void authorize(RoutingContext context) {
        int code = review(Strings.nullToEmpty(context.request().getHeader(HttpHeaders.AUTHORIZATION)));
        if (code == 200) {
            context.next();
        } else {
            context.response().setStatusCode(code).end(context.response().getStatusMessage() + "\n");
        }
    }

    /** Left to itself the handler gives OpenMetrics, which not every scraper reads. */
    private static void askForPlainText(RoutingContext context) {
        context.request().headers().set(HttpHeaders.ACCEPT, "text/plain");
        context.next();
    }

    private int review(String authorization) {
        if (!authorization.startsWith(BEARER)) {
            return 401;
        }
        ObjectNode question = Json.object();
        question.putObject("nonResourceAttributes").put("path", PATH).put("verb", "get");
        try {
            return reviews.user(authorization.substring(BEARER.length()))
                    .map(user -> reviews.allows(user, question) ? 200 : 403)
                    .orElse(401);
        } catch (ApiException e) {
            return 503;
        }
    }
}
