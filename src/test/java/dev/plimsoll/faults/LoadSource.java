package dev.plimsoll.faults;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.sandbox.Ports;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerRequest;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Answers as a Prometheus would with each node's load, or fails to. */
final class LoadSource implements AutoCloseable {
    enum Mode {
        TRUTHFUL,
        HANGING,
        NOT_A_NUMBER,
        FROM_THE_FUTURE,
        /** Its exporters are dead: the values stand, and so do their times. */
        FROZEN,
        DEAD
    }

    private final int port = Ports.reserve();
    private final Map<String, Integer> loads = new ConcurrentHashMap<>();
    private final Vertx vertx;
    private final Facts facts;
    private volatile Mode mode = Mode.DEAD;
    private volatile Instant modeSince = Instant.now();
    private HttpServer server;

    LoadSource(Vertx vertx, Facts facts) {
        this.vertx = vertx;
        this.facts = facts;
        become(Mode.TRUTHFUL);
    }

    int port() {
        return port;
    }

    void set(String node, int percent) {
        loads.put(node, percent);
    }

    void become(Mode next) {
        Mode last = mode;
        modeSince = Instant.now();
        mode = next;
        if (last == Mode.DEAD && next != Mode.DEAD) {
            server = vertx.createHttpServer()
                    .requestHandler(request -> request.body().onSuccess(query -> answer(request, query.toString())));
            server.listen(port, Ports.LOOPBACK)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        } else if (last != Mode.DEAD && next == Mode.DEAD) {
            server.close().toCompletionStage().toCompletableFuture().join();
        }
    }

    private void answer(HttpServerRequest request, String query) {
        Mode current = mode;
        if (current == Mode.HANGING) {
            return;
        }
        Instant now = Instant.now();
        Instant sampled =
                switch (current) {
                    case FROM_THE_FUTURE -> now.plus(Duration.ofHours(1));
                    case FROZEN -> modeSince;
                    default -> now;
                };
        ObjectNode reply = Json.object().put("status", "success");
        ArrayNode series = reply.putObject("data").put("resultType", "vector").putArray("result");
        loads.forEach((node, load) -> {
            String value = current == Mode.NOT_A_NUMBER ? "NaN" : String.valueOf(load);
            if (query.contains("timestamp")) {
                value = BigDecimal.valueOf(sampled.toEpochMilli(), 3).toPlainString();
            } else if (current == Mode.TRUTHFUL && load > Rules.HOT_ABOVE) {
                facts.servedHot(node, now);
            }
            ObjectNode one = series.addObject();
            one.putObject("metric").put("node", node);
            one.putArray("value").add(now.getEpochSecond()).add(value);
        });
        request.response().end(reply.toString());
    }

    @Override
    public void close() {
        become(Mode.DEAD);
    }
}
