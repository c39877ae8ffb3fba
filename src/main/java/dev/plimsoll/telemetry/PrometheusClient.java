package dev.plimsoll.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.plimsoll.cluster.Durations;
import dev.plimsoll.cluster.Json;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** Instant queries over Prometheus's HTTP API, bounded in time and size. It follows no redirect. */
final class PrometheusClient {
    private static final int LARGEST_REPLY = 32 * 1024 * 1024;
    private static final int CONNECTIONS_PER_SERVER = 32;

    private record Reply(int status, Buffer body) {}

    private final Vertx vertx;
    private final Function<String, Credentials> secrets;
    private final Duration timeout;
    private final LoadingCache<String, HttpClient> clientsByCa;

    PrometheusClient(Vertx vertx, Function<String, Credentials> secrets, Duration timeout) {
        this.vertx = vertx;
        this.secrets = secrets;
        this.timeout = timeout;
        clientsByCa = CacheBuilder.newBuilder()
                .expireAfterAccess(Duration.ofMinutes(30))
                .<String, HttpClient>removalListener(
                        removed -> requireNonNull(removed.getValue()).close())
                .build(CacheLoader.from(this::trusting));
    }

    private HttpClient trusting(String caPem) {
        HttpClientOptions options = new HttpClientOptions().setConnectTimeout((int) timeout.toMillis());
        if (!caPem.isEmpty()) {
            options.setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(caPem)));
        }
        return vertx.createHttpClient(options, new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_SERVER));
    }

    /** The series of an instant vector. */
    JsonNode query(MetricSource.Prometheus server, String promql) {
        String secretName = requireNonNullElse(server.secretName(), "");
        Credentials credentials = secretName.isEmpty() ? Credentials.NONE : secrets.apply(secretName);
        RequestOptions request = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setAbsoluteURI(server.url().replaceFirst("/+$", "") + "/api/v1/query")
                .setConnectTimeout(timeout.toMillis())
                .putHeader("Content-Type", "application/x-www-form-urlencoded");
        credentials.authorization().ifPresent(value -> request.putHeader("Authorization", value));
        HttpClient client = clientsByCa.getUnchecked(credentials.caPem());
        CompletableFuture<Reply> reply = new CompletableFuture<>();
        // On a Vert.x context, so that no part of the reply arrives before its handler is set.
        vertx.runOnContext(ignored -> Future.succeededFuture(request)
                .compose(client::request)
                .compose(call -> {
                    var unused = reply.whenComplete((done, failure) -> {
                        if (failure != null) {
                            call.reset();
                        }
                    });
                    return call.send("query=" + URLEncoder.encode(promql, UTF_8));
                })
                .onSuccess(response -> collect(response, reply))
                .onFailure(reply::completeExceptionally));
        try {
            return vector(
                    reply.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS).join());
        } catch (CompletionException e) {
            Throwable cause = Throwables.getRootCause(e);
            throw new SourceException(
                    cause instanceof TimeoutException
                            ? "no answer within " + Durations.format(timeout)
                            : String.valueOf(cause.getMessage()));
        }
    }

    private static void collect(HttpClientResponse response, CompletableFuture<Reply> reply) {
        Buffer body = Buffer.buffer();
        response.exceptionHandler(reply::completeExceptionally)
                .endHandler(end -> reply.complete(new Reply(response.statusCode(), body)))
                .handler(chunk -> {
                    if (body.length() + chunk.length() > LARGEST_REPLY) {
                        reply.completeExceptionally(
                                new SourceException("the reply is over 32 MiB; aggregate the query by node"));
                    } else {
                        body.appendBuffer(chunk);
                    }
                });
    }

    private static JsonNode vector(Reply reply) {
        JsonNode body;
        try {
            body = Json.MAPPER.readTree(reply.body().getBytes());
        } catch (IOException notJson) {
            body = Json.object();
        }
        // Only Prometheus's own error is quoted, so that status cannot be used to read other servers' pages.
        if (body.has("errorType")) {
            throw new SourceException(
                    "Prometheus refused the query: " + body.path("error").asText());
        }
        if (reply.status() != 200 || !body.path("status").asText().equals("success")) {
            throw new SourceException(
                    "HTTP " + reply.status() + ", not a query result; check the URL and the credentials");
        }
        if (!body.at("/data/resultType").asText().equals("vector")) {
            throw new SourceException("the query must give an instant vector, with one series for each node");
        }
        return body.at("/data/result");
    }
}
