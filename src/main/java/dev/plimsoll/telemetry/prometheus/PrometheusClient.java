package dev.plimsoll.telemetry.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.util.concurrent.UncheckedExecutionException;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kubeconfig.Pem;
import dev.plimsoll.telemetry.QueryResult;
import dev.plimsoll.telemetry.SourceException;
import dev.plimsoll.telemetry.TelemetryOptions;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntFunction;

/** Queries over Prometheus's HTTP API, bounded in time and size. Calls block, and follow no redirect. */
public final class PrometheusClient implements AutoCloseable {
    private static final int CONNECTIONS_PER_SERVER = 32;

    /** Prometheus's own default limit on a query. */
    private static final Duration RANGE_TIMEOUT = Duration.ofMinutes(2);

    /** Such a reply is never held, so this only ends one that has no end. A day of 100,000 containers is a third of it. */
    private static final int LARGEST_RANGE_REPLY = 256 << 20;

    private final Vertx vertx;
    private final boolean ownsVertx;
    private final Duration timeout;
    private final int replyLimit;
    private final LoadingCache<PrometheusCredentials, HttpClient> clients;

    private PrometheusClient(Vertx vertx, boolean ownsVertx, TelemetryOptions options) {
        this.vertx = vertx;
        this.ownsVertx = ownsVertx;
        timeout = options.timeout();
        replyLimit = options.replyLimit();
        clients = CacheBuilder.newBuilder()
                .expireAfterAccess(Duration.ofMinutes(30))
                .<PrometheusCredentials, HttpClient>removalListener(
                        removed -> requireNonNull(removed.getValue()).close())
                .build(CacheLoader.from(this::connecting));
    }

    PrometheusClient(Vertx vertx, TelemetryOptions options) {
        this(vertx, false, options);
    }

    /** For a command: it needs no container, and has a thread of its own until it is closed. */
    public static PrometheusClient open() {
        VertxOptions options = new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false));
        return new PrometheusClient(Vertx.vertx(options), true, new TelemetryOptions());
    }

    private HttpClient connecting(PrometheusCredentials credentials) {
        HttpClientOptions options = new HttpClientOptions().setConnectTimeout((int) timeout.toMillis());
        if (!credentials.caPem().isEmpty()) {
            List<X509Certificate> authorities =
                    Pem.certificates(credentials.caPem().getBytes(UTF_8), "the CA certificate");
            options.setTrustOptions(new PemTrustOptions().addCertValue(Buffer.buffer(Pem.write(authorities))));
        }
        if (!credentials.certificatePem().isEmpty()) {
            List<X509Certificate> chain =
                    Pem.certificates(credentials.certificatePem().getBytes(UTF_8), "the client certificate");
            PrivateKey key = Pem.key(credentials.keyPem().getBytes(UTF_8), chain.get(0), "the client key");
            options.setKeyCertOptions(new PemKeyCertOptions()
                    .setCertValue(Buffer.buffer(Pem.write(chain)))
                    .setKeyValue(Buffer.buffer(Pem.write(key))));
        }
        return vertx.createHttpClient(options, new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_SERVER));
    }

    /** The series of an instant vector, undated. The first of the labels that a series has names its node. */
    QueryResult query(PrometheusServer server, String promql, List<String> nodeLabels) {
        PrometheusReply reader = new PrometheusReply(nodeLabels);
        String advice = " (--max-metric-reply); aggregate the query by node";
        return new Call<>(reader, reader::finish, replyLimit, advice)
                .send(server, "query", Map.of("query", promql), timeout);
    }

    /** The reader is called on another thread, and not after this has returned or thrown. */
    HourlyReply hourly(PrometheusServer server, String promql, long start, long end, HourlyReply reader) {
        Map<String, String> form =
                Map.of("query", promql, "start", Long.toString(start), "end", Long.toString(end), "step", "3600");
        return new Call<>(reader, reader::finish, LARGEST_RANGE_REPLY, "")
                .send(server, "query_range", form, RANGE_TIMEOUT);
    }

    @Override
    public void close() {
        if (ownsVertx) {
            var unused = vertx.close();
        }
    }

    private final class Call<T> {
        private final ReplyReader reader;
        private final IntFunction<T> finish;
        private final int limit;
        private final String advice;
        private final CompletableFuture<T> reply = new CompletableFuture<>();
        private long received;

        Call(ReplyReader reader, IntFunction<T> finish, int limit, String advice) {
            this.reader = reader;
            this.finish = finish;
            this.limit = limit;
            this.advice = advice;
        }

        T send(PrometheusServer server, String endpoint, Map<String, String> form, Duration patience) {
            RequestOptions request = new RequestOptions()
                    .setMethod(HttpMethod.POST)
                    .setAbsoluteURI(server.endpoint(endpoint))
                    .setConnectTimeout(timeout.toMillis())
                    .putHeader("Content-Type", "application/x-www-form-urlencoded");
            server.headers().forEach(request::putHeader);
            server.credentials().headers().forEach(request::putHeader);
            try {
                HttpClient client = clients.get(server.credentials());
                // On a Vert.x context, so that no part of the reply arrives before its handler is set.
                vertx.runOnContext(ignored -> Future.succeededFuture(request)
                        .compose(client::request)
                        .compose(call -> {
                            var unused = reply.whenComplete((done, failure) -> {
                                if (failure != null) {
                                    call.reset();
                                }
                            });
                            return call.send(Api.query(form).substring(1));
                        })
                        .onSuccess(this::collect)
                        .onFailure(reply::completeExceptionally));
                return reply.get(patience.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                throw new SourceException(
                        SourceException.Kind.TIMEOUT, "no answer within " + Durations.format(patience));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new SourceException("interrupted");
            } catch (ExecutionException | UncheckedExecutionException e) {
                throw failure(e);
            } finally {
                synchronized (this) {
                    reply.cancel(false);
                }
            }
        }

        private SourceException failure(Exception wrapped) {
            if (wrapped.getCause() instanceof SourceException refused) {
                return refused;
            }
            Throwable cause =
                    wrapped.getCause() instanceof BadInputException bad ? bad : Throwables.getRootCause(wrapped);
            return new SourceException(
                    cause instanceof TimeoutException
                            ? "no answer within " + Durations.format(timeout)
                            : String.valueOf(cause.getMessage()));
        }

        private void collect(HttpClientResponse response) {
            response.exceptionHandler(reply::completeExceptionally)
                    .endHandler(end -> unlessDone(() -> reply.complete(finish.apply(response.statusCode()))))
                    .handler(chunk -> unlessDone(() -> {
                        received += chunk.length();
                        if (received > limit) {
                            throw new SourceException(
                                    SourceException.Kind.TOO_LARGE,
                                    "the reply is larger than " + limit + " bytes" + advice);
                        }
                        reader.feed(chunk.getBytes());
                    }));
        }

        private synchronized void unlessDone(Runnable step) {
            try {
                if (!reply.isDone()) {
                    step.run();
                }
            } catch (RuntimeException e) {
                reply.completeExceptionally(e);
            }
        }
    }
}
