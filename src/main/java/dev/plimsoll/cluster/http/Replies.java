package dev.plimsoll.cluster.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.Json;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;

/** JSON replies for routes that are written on Vert.x directly. */
public final class Replies {
    private Replies() {}

    public static void json(RoutingContext context, int status, byte[] body) {
        json(context, status, Buffer.buffer(body));
    }

    public static void json(RoutingContext context, int status, Buffer body) {
        if (!context.response().ended() && !context.response().closed()) {
            context.response()
                    .setStatusCode(status)
                    .putHeader("Content-Type", Api.JSON)
                    .end(body);
        }
    }

    /** {@code {"error": message}} */
    public static void error(RoutingContext context, int status, String message) {
        json(context, status, Json.object().put("error", message).toString().getBytes(UTF_8));
    }
}
