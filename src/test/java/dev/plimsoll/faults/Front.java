package dev.plimsoll.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.sandbox.controlplane.ControlPlane;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.net.URI;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A proxy between one replica and the API server, which can make their connection misbehave. */
final class Front {
    record Call(String method, String uri) {
        boolean patches(String pathPrefix) {
            return method.equals("PATCH") && uri.startsWith(pathPrefix) && !uri.contains("dryRun");
        }
    }

    /** Keeps one call back. {@code deliver} then sends it on, even if its sender has died, or loses it. */
    record Trap(
            Predicate<Call> wanted,
            CompletableFuture<Call> caught,
            CompletableFuture<Boolean> deliver,
            CompletableFuture<Integer> status) {}

    static final String NODES = "/api/v1/nodes/";

    private static final Pattern EVICTION = Pattern.compile("/pods/([^/]+)/eviction");

    private final int port = Ports.reserve();
    private final Facts facts;
    private final HttpClient upstream;
    private final Context context;
    private final Set<NetSocket> watches = ConcurrentHashMap.newKeySet();
    private final Set<String> revoked = ConcurrentHashMap.newKeySet();
    private final AtomicInteger refusals = new AtomicInteger();
    private final AtomicInteger expiredWatches = new AtomicInteger();
    private final AtomicInteger nodeWrites = new AtomicInteger();
    private volatile CompletableFuture<Void> watchGate = CompletableFuture.completedFuture(null);
    private volatile BooleanSupplier throttled = () -> false;
    private volatile @Nullable Trap trap;

    Front(Vertx vertx, ControlPlane plane, Facts facts) {
        this.facts = facts;
        String certificate = plane.files().certificate().toString();
        context = vertx.getOrCreateContext();
        upstream = vertx.createHttpClient(
                new HttpClientOptions()
                        .setSsl(true)
                        .setTrustOptions(new PemTrustOptions().addCertPath(certificate))
                        .setDefaultHost(Ports.LOOPBACK)
                        .setDefaultPort(URI.create(plane.url()).getPort()),
                new PoolOptions().setHttp1MaxSize(200));
        vertx.createHttpServer(new HttpServerOptions()
                        .setSsl(true)
                        .setKeyCertOptions(new PemKeyCertOptions()
                                .setCertPath(certificate)
                                .setKeyPath(plane.files().key().toString())))
                .exceptionHandler(hungUp -> {})
                .requestHandler(this::handle)
                .listen(port, Ports.LOOPBACK)
                .toCompletionStage()
                .toCompletableFuture()
                .join();
    }

    int port() {
        return port;
    }

    Trap trap(Predicate<Call> wanted) {
        Trap set = new Trap(wanted, new CompletableFuture<>(), new CompletableFuture<>(), new CompletableFuture<>());
        trap = set;
        return set;
    }

    /** Answers 429, with Retry-After, whenever the supplier says so. */
    void throttle(BooleanSupplier when) {
        throttled = when;
    }

    /** Answers 401 at once. The API server would go on trusting a revoked token for ten seconds. */
    void revoke(String token) {
        revoked.add("Bearer " + token);
    }

    /** Ends every watch, and keeps new ones waiting until the gate is complete. */
    void cutWatches(CompletableFuture<Void> gate) {
        watchGate = gate;
        watches.forEach(NetSocket::close);
    }

    /** How many 429s and 401s it has given. */
    int refusals() {
        return refusals.get();
    }

    /** How many watches the API server has ended with 410. */
    int expiredWatches() {
        return expiredWatches.get();
    }

    /** How many of the replica's writes to nodes the API server has accepted. */
    int nodeWrites() {
        return nodeWrites.get();
    }

    private void handle(HttpServerRequest request) {
        request.connection().exceptionHandler(hungUp -> {});
        if (revoked.contains(String.valueOf(request.getHeader("Authorization")))) {
            refuse(request, 401, "Unauthorized");
        } else if (throttled.getAsBoolean()) {
            request.response().putHeader("Retry-After", "1");
            refuse(request, 429, "TooManyRequests");
        } else if (request.headers().contains("Upgrade")) {
            request.pause();
            Future.fromCompletionStage(watchGate, context)
                    .compose(open -> tunnel(request))
                    .onFailure(failure -> request.connection().close());
        } else {
            request.body()
                    .compose(body -> pass(request, body))
                    .onFailure(failure -> request.connection().close());
        }
    }

    private void refuse(HttpServerRequest request, int code, String reason) {
        refusals.incrementAndGet();
        request.response()
                .setStatusCode(code)
                .putHeader("Content-Type", "application/json")
                .end("""
                {"kind": "Status", "apiVersion": "v1", "status": "Failure", "code": %d, "reason": "%s", "message": "%2$s"}
                """.formatted(code, reason));
    }

    private Future<Void> pass(HttpServerRequest request, Buffer body) {
        Call call = new Call(request.method().name(), request.uri());
        // A dry run that fails open is followed by a real eviction, whose denial starts maxWait.
        Matcher eviction = EVICTION.matcher(call.uri());
        if (eviction.find() && !call.uri().contains("dryRun")) {
            facts.attempted(eviction.group(1), Instant.now());
        }
        Trap set = trap;
        boolean caught = set != null && set.wanted.test(call) && set.caught.complete(call);
        return (caught ? Future.fromCompletionStage(set.deliver, context) : Future.succeededFuture(true))
                .compose(deliver -> deliver ? open(request) : Future.failedFuture("lost on purpose"))
                .compose(sent -> sent.send(body).compose(reply -> {
                    if (call.patches(NODES) && reply.statusCode() == 200) {
                        nodeWrites.incrementAndGet();
                    }
                    if (caught) {
                        set.status.complete(reply.statusCode());
                    }
                    return relay(reply, request);
                }));
    }

    private Future<HttpClientRequest> open(HttpServerRequest request) {
        return upstream.request(new RequestOptions()
                .setMethod(request.method())
                .setURI(request.uri())
                .setHeaders(request.headers()));
    }

    private static Future<Void> relay(HttpClientResponse reply, HttpServerRequest request) {
        return reply.body().compose(body -> {
            request.response().setStatusCode(reply.statusCode()).headers().addAll(reply.headers());
            return request.response().end(body);
        });
    }

    /** Watches are WebSockets. Uncompressed, their frames show a 410. */
    private Future<Void> tunnel(HttpServerRequest request) {
        request.headers().remove("Sec-WebSocket-Extensions");
        request.resume();
        return open(request).compose(sent -> {
            Future<Void> joined = sent.connect().compose(reply -> {
                if (reply.statusCode() != 101) {
                    return relay(reply, request)
                            .andThen(done -> sent.connection().close());
                }
                NetSocket server = reply.netSocket().pause();
                request.response().setStatusCode(101).headers().addAll(reply.headers());
                return request.toNetSocket()
                        .onSuccess(client -> join(client, server))
                        .onFailure(failure -> server.close())
                        .mapEmpty();
            });
            sent.end();
            return joined;
        });
    }

    private void join(NetSocket client, NetSocket server) {
        watches.add(client);
        client.handler(server::write).exceptionHandler(hungUp -> {}).closeHandler(closed -> {
            watches.remove(client);
            server.close();
        });
        server.exceptionHandler(hungUp -> {})
                .endHandler(ended -> client.close())
                .handler(frames -> {
                    if (frames.toString(ISO_8859_1).contains("\"code\":410")) {
                        expiredWatches.incrementAndGet();
                    }
                    client.write(frames);
                })
                .resume();
    }
}
