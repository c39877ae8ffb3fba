package dev.plimsoll.feature.guard;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.plimsoll.api.DeletionGuard;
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
import jakarta.inject.Singleton;
import java.net.SocketException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/** Asks a pod how busy it is. It holds no thread while it waits, follows no redirect, and resolves no name. */
@Singleton
final class Prober {
    /** Pods on the host's network share an address, and a slow one must not queue the others. */
    private static final int CONNECTIONS_PER_ADDRESS = 1024;

    private final Vertx vertx;
    private final GuardOptions options;
    private final HttpClient client;

    Prober(Vertx vertx, GuardOptions options) {
        this.vertx = vertx;
        this.options = options;
        // A kept connection could outlive its pod, and addresses are reused.
        client = vertx.createHttpClient(
                new HttpClientOptions().setKeepAlive(false).setConnectTimeout((int)
                        options.probeTimeout().toMillis()),
                new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_ADDRESS));
    }

    /** Never fails, and ends within the probe timeout. */
    CompletableFuture<Load> ask(Guard guard, Subject subject) {
        String ip = subject.pod().ip();
        Optional<Integer> port = guard.portOf(subject);
        if (!InetAddresses.isInetAddress(ip) || port.isEmpty()) {
            return CompletableFuture.completedFuture(
                    new Load.Unknown(port.isEmpty() ? guard.noPort() : "it has no IP address"));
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
        CompletableFuture<Load> load = new CompletableFuture<>();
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
        return load.orTimeout(options.probeTimeout().toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failure -> new Load.Unknown(address + explain(Throwables.getRootCause(failure))));
    }

    private void read(HttpClientResponse response, LoadReader reader, CompletableFuture<Load> load) {
        AtomicLong received = new AtomicLong();
        response.exceptionHandler(load::completeExceptionally)
                .endHandler(end -> load.complete(reader.finish()))
                .handler(chunk -> {
                    if (received.addAndGet(chunk.length()) > options.replyLimit()) {
                        load.complete(new Load.Unknown(
                                "its reply is larger than " + options.replyLimit() + " bytes (--max-probe-reply)"));
                    } else if (!load.isDone()) {
                        reader.feed(chunk);
                    }
                });
        if (response.statusCode() != 200) {
            load.complete(new Load.Unknown("it answered HTTP " + response.statusCode()));
        }
    }

    private String explain(Throwable cause) {
        if (cause instanceof TimeoutException || cause instanceof ConnectTimeoutException) {
            return " did not answer within " + Durations.format(options.probeTimeout());
        }
        // A decoder's message would quote what the server sent.
        return cause instanceof SocketException
                ? " could not be asked (" + cause.getMessage() + ")"
                : " sent no complete HTTP reply";
    }
}
