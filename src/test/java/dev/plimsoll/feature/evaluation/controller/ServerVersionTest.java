package dev.plimsoll.feature.evaluation.controller;

import static dev.plimsoll.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.plimsoll.feature.evaluation.watch.NotLoadedException;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.Connections;
import dev.plimsoll.sandbox.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A real API server cannot be made to change its version, so a stand-in answers. */
class ServerVersionTest {
    private final AtomicInteger changes = new AtomicInteger();
    private volatile String gitVersion = "unknown";

    @Test
    void anUpgradeIsAnnouncedAndNoVersionIsAFailureRatherThanAGuess() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/version", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(("{\"gitVersion\": \"" + gitVersion + "\"}").getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        try (Api api = Connections.fromKubeconfig(
                        """
                        current-context: test
                        contexts: [{name: test, context: {cluster: test}}]
                        clusters: [{name: test, cluster: {server: "http://%s:%d"}}]
                        """.formatted(Ports.LOOPBACK, server.getAddress().getPort()));
                ServerVersion version = new ServerVersion(api, changes::incrementAndGet)) {
            assertThatThrownBy(version::require).isInstanceOf(NotLoadedException.class);
            awaitChange(version, "unknown", 1);
            assertThatThrownBy(version::require).hasMessageContaining("\"unknown\" is not a Kubernetes version");
            awaitChange(version, "v1.29.3-gke.100", 2);
            assertThat(version.require()).hasToString("1.29.3");
            awaitChange(version, "v1.30.0+k3s1", 3);
            assertThat(version.require()).hasToString("1.30.0");
        } finally {
            server.stop(0);
        }
    }

    private void awaitChange(ServerVersion version, String served, int count) {
        gitVersion = served;
        version.refresh(Duration.ZERO);
        eventually(() -> assertThat(changes).hasValue(count));
    }
}
