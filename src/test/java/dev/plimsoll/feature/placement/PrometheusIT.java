package dev.plimsoll.feature.placement;

import static dev.plimsoll.testing.Eventually.eventually;
import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.plimsoll.api.MetricSource;
import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.sandbox.Child;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.Admin;
import dev.plimsoll.testing.Cli;
import dev.plimsoll.testing.Part;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus scrapes an exporter, and the real scheduler places pods by it. */
class PrometheusIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with(Part.SCHEDULER_WITH_EXTENDER);

    private static final ObjectRef SOURCE = MetricSource.TYPE.named("hardware");
    private static final ObjectRef POLICY = TasPolicy.TYPE.named("default", "cool-hardware");

    private final int port = Ports.reserve();
    private final Map<String, Integer> temperatures = new ConcurrentHashMap<>(Map.of("a", 90, "b", 40));
    private final AtomicLong scrapes = new AtomicLong();
    private volatile boolean exporting = true;
    private HttpServer exporter;
    private Child prometheus;

    @TempDir
    Path folder;

    @BeforeEach
    void start() throws IOException {
        exporter = HttpServer.create(Ports.address(0), 0);
        exporter.createContext("/metrics", exchange -> {
            StringBuilder page = new StringBuilder();
            temperatures.forEach((node, degrees) ->
                    page.append("node_hwmon_temp_celsius{instance=\"%s:9100\"} %d\n".formatted(node, degrees)));
            page.append("node_hwmon_temp_celsius{instance=\"ghost:9100\"} 1\n");
            page.append("node_network_receive_errs_total{instance=\"b:9100\"} ")
                    .append(scrapes.incrementAndGet())
                    .append('\n');
            exchange.sendResponseHeaders(exporting ? 200 : 503, 0);
            try (OutputStream out = exchange.getResponseBody()) {
                out.write(page.toString().getBytes(UTF_8));
            }
        });
        exporter.start();
        Files.writeString(folder.resolve("prometheus.yml"), """
                scrape_configs:
                  - {job_name: nodes, scrape_interval: 500ms, honor_labels: true, static_configs: [{targets: ["127.0.0.1:%d"]}]}
                """.formatted(
                        exporter.getAddress().getPort()));
        startPrometheus();
    }

    private void startPrometheus() {
        prometheus = Cli.program(
                        TestCluster.program("prometheus", "prometheus"), "--web.listen-address=127.0.0.1:" + port)
                .in(folder)
                .start();
    }

    @AfterEach
    void stop() {
        prometheus.close();
        exporter.stop(0);
    }

    @Test
    @Tag("native")
    void podsFollowReadingsWhichExpireAndComeBack() throws IOException {
        List.of("a", "b").forEach(name -> cluster.create(node(name)));
        cluster.apply(Files.readString(Path.of("examples/prometheus/hardware.yaml"))
                .replace("http://prometheus.monitoring:9090", "http://127.0.0.1:" + port));
        Replica plimsoll = cluster.serve("--features=placement", "--max-metric-age=3s");
        awaitReady("Fresh");
        assertThat(cluster.get(SOURCE).at("/status/metrics/0/problems/0").asText())
                .isEqualTo("series that match no node: ghost:9100");

        cluster.create(pod("first").label(PlacementPolicy.POD_LABEL, "cool-hardware"));
        eventually(() -> assertThat(podInfo("first").nodeName()).isEqualTo("b"));
        temperatures.put("b", 95);
        eventually(() ->
                assertThat(Calls.rejected(plimsoll, "cool-hardware", "a", "b")).hasSize(2));
        cluster.create(pod("second").label(PlacementPolicy.POD_LABEL, "cool-hardware"));
        eventually(() ->
                assertThat(podInfo("second").whyUnscheduled()).contains("2 cool-hardware: node_temperature > 80"));
        Calls.awaitPasses(plimsoll, 5);
        assertThat(podInfo("second").nodeName()).isEmpty();
        temperatures.put("a", 30);
        eventually(
                Duration.ofSeconds(30),
                () -> assertThat(podInfo("second").nodeName()).isEqualTo("a"));

        // rate() goes on answering for minutes after its exporter has died.
        exporting = false;
        eventually(() -> assertThat(
                        cluster.get(SOURCE).at("/status/metrics/1/expiredNodes").asInt())
                .isEqualTo(1));
        exporting = true;
        awaitReady("Fresh");

        prometheus.close();
        awaitReady("ReadingsExpired");
        eventually(() -> assertThat(cluster.get(POLICY).at("/status/message").asText())
                .contains("no fresh reading of node_temperature for a, b (readings expired after 3s"));
        assertThat(Calls.rejected(plimsoll, "cool-hardware", "a", "b")).isEmpty();
        startPrometheus();
        awaitReady("Fresh");
        eventually(() ->
                assertThat(Calls.rejected(plimsoll, "cool-hardware", "a", "b")).containsOnlyKeys("b"));
    }

    private static PodInfo podInfo(String name) {
        return PodInfo.of(cluster.pod("default", name));
    }

    private static void awaitReady(String reason) {
        eventually(() -> {
            JsonNode ready = Admin.condition(cluster.get(SOURCE), "Ready");
            assertThat(ready.path("reason").asText()).as(ready.toString()).isEqualTo(reason);
        });
    }
}
