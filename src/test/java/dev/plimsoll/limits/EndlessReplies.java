package dev.plimsoll.limits;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.net.httpserver.HttpServer;
import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.sandbox.Ports;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A pod or a Prometheus, on loopback, that never stops answering. */
final class EndlessReplies implements AutoCloseable {
    private final HttpServer server = HttpServer.create(Ports.address(0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("endless"));

    EndlessReplies() throws IOException {
        byte[] more = "{},\n".repeat(16_384).getBytes(US_ASCII);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write('[');
                while (!threads.isShutdown()) {
                    exchange.getResponseBody().write(more);
                }
            }
        });
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
