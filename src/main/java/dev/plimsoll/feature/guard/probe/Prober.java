package dev.plimsoll.feature.guard.probe;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.plimsoll.api.DeletionGuard;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.PodLoad;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.runtime.kube.Api;
import io.netty.channel.ConnectTimeoutException;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import java.net.SocketException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** Asks a pod how busy it is. It holds no thread while it waits, follows no redirect, and resolves no name. */
public final class Prober {
    /** Pods on the host's network share an address, and a slow one must not queue the others. */
    private static final int CONNECTIONS_PER_ADDRESS = 1024;

    private final Vertx vertx;
    private final Duration timeout;
    private final int replyLimit;
    private final HttpClient client;

    public Prober(Vertx vertx, Duration timeout, int replyLimit) {
        this.vertx = vertx;
        this.timeout = timeout;
        this.replyLimit = replyLimit;
        // A kept connection could outlive its pod, and addresses are reused.
        client = vertx.createHttpClient(
                new HttpClientOptions().setKeepAlive(false).setConnectTimeout((int) timeout.toMillis()),
                new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_ADDRESS));
    }

    /** Never fails, and ends within the probe timeout. */
    public CompletableFuture<PodLoad> ask(Guard guard, PodInfo pod) {
        String ip = pod.ip();
        Optional<Integer> port = guard.portOf(pod);
        if (!InetAddresses.isInetAddress(ip) || port.isEmpty()) {
            return CompletableFuture.completedFuture(
                    new PodLoad.Unknown(port.isEmpty() ? guard.noPort() : "it has no IP address"));
        }
        String address = HostAndPort.fromParts(ip, port.get()).toString();
        RequestOptions request = new RequestOptions()
                .setHost(ip)
                .setPort(port.get())
                .setURI(guard.path())
                .setFollowRedirects(false)
                .putHeader("Host", address)
                .putHeader(
                        "Accept",
                        guard.format() == DeletionGuard.Format.UNIFFLE ? Api.JSON : "text/plain;version=0.0.4");
        CompletableFuture<PodLoad> load = new CompletableFuture<>();
        // On a Vert.x context, so that no part of the reply arrives before its handler is set.
        vertx.runOnContext(ignored -> Future.succeededFuture(request)
                .compose(client::request)
                .compose(call -> {
                    var unused = load.whenComplete(
                            (done, failure) -> call.connection().close());
                    return call.send();
                })
                .onSuccess(response -> read(response, LoadReader.of(guard), load))
                .onFailure(load::completeExceptionally));
        return load.orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failure -> new PodLoad.Unknown(address + explain(Throwables.getRootCause(failure))));
    }

    private void read(HttpClientResponse response, LoadReader reader, CompletableFuture<PodLoad> load) {
        AtomicLong received = new AtomicLong();
        response.exceptionHandler(load::completeExceptionally)
                .endHandler(end -> load.complete(reader.finish()))
                .handler(chunk -> {
                    if (received.addAndGet(chunk.length()) > replyLimit) {
                        load.complete(new PodLoad.Unknown(
                                "its reply is larger than " + replyLimit + " bytes (--max-probe-reply)"));
                    } else if (!load.isDone()) {
                        reader.feed(chunk);
                    }
                });
        if (response.statusCode() != 200) {
            load.complete(new PodLoad.Unknown("it answered HTTP " + response.statusCode()));
        }
    }

    private String explain(Throwable cause) {
        if (cause instanceof TimeoutException || cause instanceof ConnectTimeoutException) {
            return " did not answer within " + Durations.format(timeout);
        }
        // A decoder's message would quote what the server sent.
        return cause instanceof SocketException
                ? " could not be asked (" + cause.getMessage() + ")"
                : " sent no complete HTTP reply";
    }
}
