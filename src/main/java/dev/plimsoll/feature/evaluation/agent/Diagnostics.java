package dev.plimsoll.feature.evaluation.agent;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.base.Throwables;
import dev.plimsoll.admission.tls.CertificateAuthority;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.CallerReviews;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.KeyCertOptions;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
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
    private final PrometheusMeterRegistry meters;

    Diagnostics(Vertx vertx, Api api, Clock clock, PrometheusMeterRegistry meters) {
        this.vertx = vertx;
        reviews = new CallerReviews(api);
        this.clock = clock;
        this.meters = meters;
    }

    /** An insecure port is plain HTTP and open to all. A secure one signs its own certificate, as upstream's does. */
    public void listen(String host, int port, boolean insecure) {
        HttpServerOptions options =
                new HttpServerOptions().setHost(host).setPort(port).setIdleTimeout(60);
        if (!insecure) {
            var keys = CertificateAuthority.create("sveltos-agent-ca", clock.instant(), CERTIFICATE_LIFE)
                    .issue("sveltos-agent", List.of("localhost", "127.0.0.1"), clock.instant(), CERTIFICATE_LIFE)
                    .keyManagers();
            options.setSsl(true).setKeyCertOptions(KeyCertOptions.wrap((X509KeyManager) keys[0]));
        }
        try {
            vertx.createHttpServer(options)
                    .requestHandler(request -> answer(request, insecure))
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

    private void answer(HttpServerRequest request, boolean insecure) {
        String authorization = Strings.nullToEmpty(request.getHeader(HttpHeaders.AUTHORIZATION));
        Future<Integer> status = !PATH.equals(request.path())
                ? Future.succeededFuture(404)
                : insecure ? Future.succeededFuture(200) : vertx.executeBlocking(() -> review(authorization), false);
        status.otherwise(503)
                .onSuccess(code -> request.response()
                        .setStatusCode(code)
                        .putHeader(HttpHeaders.CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")
                        .end(code == 200 ? meters.scrape() : request.response().getStatusMessage() + "\n"));
    }

    private int review(String authorization) {
        if (!authorization.startsWith(BEARER)) {
            return 401;
        }
        ObjectNode question = Json.object();
        question.putObject("nonResourceAttributes").put("path", PATH).put("verb", "get");
        return reviews.user(authorization.substring(BEARER.length()))
                .map(user -> reviews.allows(user, question) ? 200 : 403)
                .orElse(401);
    }
}
