package dev.plimsoll.telemetry.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.plimsoll.api.MetricSource;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.telemetry.QueryResult;
import dev.plimsoll.telemetry.SourceException;
import dev.plimsoll.telemetry.TelemetryOptions;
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
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Instant queries over Prometheus's HTTP API, bounded in time and size. It follows no redirect. */
final class PrometheusClient {
    private static final int CONNECTIONS_PER_SERVER = 32;

    private final Vertx vertx;
    private final Function<String, PrometheusCredentials> secrets;
    private final Duration timeout;
    private final int replyLimit;
    private final LoadingCache<String, HttpClient> clientsByCa;

    PrometheusClient(Vertx vertx, Function<String, PrometheusCredentials> secrets, TelemetryOptions options) {
        this.vertx = vertx;
        this.secrets = secrets;
        timeout = options.timeout();
        replyLimit = options.replyLimit();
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

    /** The series of an instant vector, undated. The first of the labels that a series has names its node. */
    QueryResult query(MetricSource.Prometheus server, String promql, List<String> nodeLabels) {
        String secretName = requireNonNullElse(server.secretName(), "");
        PrometheusCredentials credentials =
                secretName.isEmpty() ? PrometheusCredentials.NONE : secrets.apply(secretName);
        RequestOptions request = new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setAbsoluteURI(server.url().replaceFirst("/+$", "") + "/api/v1/query")
                .setConnectTimeout(timeout.toMillis())
                .putHeader("Content-Type", "application/x-www-form-urlencoded");
        credentials.authorization().ifPresent(value -> request.putHeader("Authorization", value));
        HttpClient client = clientsByCa.getUnchecked(credentials.caPem());
        CompletableFuture<QueryResult> reply = new CompletableFuture<>();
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
                .onSuccess(response -> collect(response, new PrometheusReply(nodeLabels), reply))
                .onFailure(reply::completeExceptionally));
        try {
            return reply.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS).join();
        } catch (CompletionException e) {
            Throwable cause = Throwables.getRootCause(e);
            throw new SourceException(
                    cause instanceof TimeoutException
                            ? "no answer within " + Durations.format(timeout)
                            : String.valueOf(cause.getMessage()));
        }
    }

    private void collect(HttpClientResponse response, PrometheusReply reader, CompletableFuture<QueryResult> reply) {
        AtomicLong received = new AtomicLong();
        response.exceptionHandler(reply::completeExceptionally)
                .endHandler(end -> unlessDone(reply, () -> reply.complete(reader.finish(response.statusCode()))))
                .handler(chunk -> unlessDone(reply, () -> {
                    if (received.addAndGet(chunk.length()) > replyLimit) {
                        throw new SourceException("the reply is larger than " + replyLimit
                                + " bytes (--max-metric-reply); aggregate the query by node");
                    }
                    reader.feed(chunk.getBytes());
                }));
    }

    private static void unlessDone(CompletableFuture<?> reply, Runnable step) {
        try {
            if (!reply.isDone()) {
                step.run();
            }
        } catch (SourceException e) {
            reply.completeExceptionally(e);
        }
    }
}
