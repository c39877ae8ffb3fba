package dev.plimsoll.benchmark;

import dev.plimsoll.placement.extender.ExtenderReply;
import dev.plimsoll.placement.extender.ExtenderRequest;
import dev.plimsoll.sandbox.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import java.net.URI;
import java.nio.ByteBuffer;

/** The least that an extender can do: filter sends the body back, and prioritize gives every name a zero. */
final class EchoExtender {
    private EchoExtender() {}

    /** Gives its URL prefix. */
    static URI start(Vertx vertx) {
        HttpServer server = vertx.createHttpServer()
                .requestHandler(request -> request.body()
                        .onSuccess(body ->
                                request.response().end(request.path().endsWith("/filter") ? body : zeros(body))))
                .listen(0, Ports.LOOPBACK)
                .toCompletionStage()
                .toCompletableFuture()
                .join();
        return URI.create("http://" + Ports.LOOPBACK + ":" + server.actualPort() + "/scheduler");
    }

    private static Buffer zeros(Buffer body) {
        ExtenderRequest request = ExtenderRequest.parse(body.getBytes());
        ByteBuffer reply =
                ExtenderReply.prioritize(request, new int[request.nodes().size()]);
        return Buffer.buffer().appendBytes(reply.array(), reply.arrayOffset(), reply.limit());
    }
}
