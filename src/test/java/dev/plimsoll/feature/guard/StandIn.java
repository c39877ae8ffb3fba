package dev.plimsoll.feature.guard;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.sandbox.Ports;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A workload's metrics endpoint, on loopback. */
public final class StandIn implements AutoCloseable {
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("stand-in"));
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);
    private volatile String body;
    private volatile String redirect = "";

    public StandIn(String body) throws IOException {
        this.body = body;
        server = HttpServer.create(Ports.address(0), 500);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
        server.start();
    }

    public static StandIn withJobs(int jobs) throws IOException {
        StandIn standIn = new StandIn("");
        standIn.jobs(jobs);
        return standIn;
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            requests.add(exchange.getRequestURI().toString());
            gate.join();
            if (!redirect.isEmpty()) {
                exchange.getResponseHeaders().add("Location", redirect);
            }
            exchange.sendResponseHeaders(redirect.isEmpty() ? 200 : 302, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    public void jobs(int jobs) {
        body = "# TYPE jobs_in_flight gauge\njobs_in_flight " + jobs + "\n";
    }

    void reply(String text) {
        body = text;
    }

    public void redirectTo(StandIn other) {
        redirect = "http://" + Ports.LOOPBACK + ":" + other.port() + "/metrics";
    }

    /** Answers nobody until {@link #release}. */
    public void hold() {
        gate = new CompletableFuture<>();
    }

    void release() {
        gate.complete(null);
    }

    public int port() {
        return server.getAddress().getPort();
    }

    public List<String> requests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        release();
        server.stop(0);
        threads.shutdownNow();
    }
}
