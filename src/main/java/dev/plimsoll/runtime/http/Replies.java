package dev.plimsoll.runtime.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import io.netty.buffer.ByteBuf;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;

/** JSON replies for routes that are written on Vert.x directly. */
public final class Replies {
    private Replies() {}

    public static void json(RoutingContext context, int status, byte[] body) {
        json(context, status, Buffer.buffer(body));
    }

    /** Sends the bytes without copying them. */
    // Vert.x 4 has no other way to wrap them.
    @SuppressWarnings("deprecation")
    public static void json(RoutingContext context, int status, ByteBuf body) {
        json(context, status, Buffer.buffer(body));
    }

    public static void json(RoutingContext context, int status, Buffer body) {
        HttpServerResponse response = context.response();
        BodyReader.sending(
                context,
                body.length(),
                () -> response.ended() || response.closed()
                        ? Future.succeededFuture()
                        : response.setStatusCode(status)
                                .putHeader("Content-Type", Api.JSON)
                                .end(body));
    }

    /** {@code {"error": message}} */
    public static void error(RoutingContext context, int status, String message) {
        json(context, status, Json.object().put("error", message).toString().getBytes(UTF_8));
    }
}
