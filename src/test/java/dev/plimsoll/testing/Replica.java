package dev.plimsoll.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.sandbox.Child;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.sandbox.SandboxException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A serving Plimsoll process. */
public final class Replica implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Child child;
    private final int httpPort;
    private final int httpsPort;

    public Replica(Child child, int httpPort, int httpsPort) {
        this.child = child;
        this.httpPort = httpPort;
        this.httpsPort = httpsPort;
    }

    public int httpPort() {
        return httpPort;
    }

    public int httpsPort() {
        return httpsPort;
    }

    public URI uri(String path) {
        return URI.create("http://" + Ports.LOOPBACK + ":" + httpPort + path);
    }

    public Replica awaitReady() {
        return awaitOk("/q/health/ready");
    }

    /** Until the port is open, ready or not. */
    public Replica awaitLive() {
        return awaitOk("/q/health/live");
    }

    private Replica awaitOk(String path) {
        Eventually.eventually(() -> {
            if (alive()) {
                HttpResponse<String> response = get(path);
                assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            }
        });
        child.requireAlive();
        return this;
    }

    public Replica awaitLeading() {
        Eventually.eventually(() -> assertThat(leading()).as("holds the lease").isTrue());
        return this;
    }

    public boolean leading() {
        return metric("plimsoll_leader") == 1;
    }

    /** The sum of a metric's series whose labels hold every fragment, such as {@code verb="patch"}; 0 for none. */
    public double metric(String name, String... labelFragments) {
        return get("/q/metrics")
                .body()
                .lines()
                .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
                .filter(line -> Stream.of(labelFragments).allMatch(line::contains))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    public HttpResponse<String> get(String path) {
        return send(HttpRequest.newBuilder(uri(path)));
    }

    public HttpResponse<String> post(String path, String json) {
        return send(HttpRequest.newBuilder(uri(path))
                .header("Content-Type", Api.JSON)
                .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    public HttpResponse<String> send(HttpRequest.Builder request) {
        try {
            return HTTP.send(request.timeout(Eventually.LIMIT).build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException | InterruptedException e) {
            throw new SandboxException("no answer from Plimsoll on port " + httpPort, e);
        }
    }

    /** Stdout and stderr so far. */
    public String log() {
        return child.log();
    }

    String tail(int lines) {
        return child.tail(lines);
    }

    public long pid() {
        return child.pid();
    }

    public boolean alive() {
        return child.alive();
    }

    /** SIGTERM, which hands the lease over. Gives the exit code. */
    public int stop() {
        child.terminate();
        return child.awaitExit(Eventually.LIMIT);
    }

    /** SIGKILL. The next replica must wait for the lease to expire. */
    public void kill() {
        child.close();
    }

    /** SIGSTOP. */
    public void pause() {
        signal("STOP");
    }

    public void resume() {
        signal("CONT");
    }

    private void signal(String name) {
        Cli.program(Path.of("/bin/sh"), "-c", "kill -" + name + " " + pid())
                .run()
                .ok();
    }

    @Override
    public void close() {
        kill();
    }
}
