package dev.plimsoll.benchmark;

import dev.plimsoll.feature.placement.extender.ExtenderReply;
import dev.plimsoll.feature.placement.extender.ExtenderRequest;
import dev.plimsoll.sandbox.Ports;
import io.netty.buffer.ByteBufUtil;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import java.net.URI;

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
        ExtenderRequest request = new ExtenderRequest(body.getBytes());
        return Buffer.buffer(ByteBufUtil.getBytes(ExtenderReply.prioritize(request, new int[request.nodeCount()])));
    }
}
