package dev.plimsoll.history;

import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.ContainerHistory;
import dev.plimsoll.model.history.UsageHistory;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.model.history.WorkloadHistory;
import dev.plimsoll.telemetry.SourceException;
import dev.plimsoll.telemetry.prometheus.CadvisorReader;
import dev.plimsoll.telemetry.prometheus.PrometheusClient;
import dev.plimsoll.telemetry.prometheus.PrometheusServer;
import dev.plimsoll.testing.MadeUpPrometheus;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads a made-up week from a real Prometheus, which has a path prefix and a low limit on samples. */
class PastWeekIT {
    private static final Instant NOW = Instant.parse("2026-03-09T12:30:00Z");
    private static final long HOUR = Week.hourOf(NOW);
    private static final long MIB = 1 << 20;
    private static final String PROD = "cluster=\"prod\"";
    private static final Workload WEB = new Workload("Deployment", "shop", "web");

    private static MadeUpPrometheus prometheus;
    private static PrometheusClient client;

    private static Instant ago(int hours) {
        return NOW.minus(Duration.ofHours(hours));
    }

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        MadeUpPrometheus.Use daily = at -> Week.hourOf(at) % 24 == 15 ? 2 : 0.25;
        MadeUpPrometheus.Use memory = at -> 100 * MIB;
        prometheus = new MadeUpPrometheus(folder, Duration.ofMinutes(2))
                // A rollout, an outage of the server, and a restart that leaves a second series.
                .container("shop", "web-5d8f9c7b6-x7k2p", "app", ago(180), ago(100), daily, memory, PROD)
                .container("shop", "web-7f6d5c4b8-q9w8z", "app", ago(90), ago(30), daily, memory, PROD, "id=\"1\"")
                .container("shop", "web-7f6d5c4b8-q9w8z", "app", ago(30), NOW, daily, memory, PROD, "id=\"2\"")
                // The other of an HA pair, a second pod, the pod's own cgroup, and another cluster.
                .container("shop", "web-7f6d5c4b8-q9w8z", "app", ago(30), NOW, daily, memory, PROD, "replica=\"b\"")
                .container("shop", "web-7f6d5c4b8-b2c4d", "app", ago(10), NOW, daily, memory, PROD)
                .container("shop", "web-7f6d5c4b8-q9w8z", "", ago(5), NOW, at -> 3, memory, PROD)
                .container("shop", "web-7f6d5c4b8-q9w8z", "app", ago(5), NOW, at -> 3, memory, "cluster=\"te\\\"st\"")
                .container("shop", "report-29551234-h5j6k", "job", ago(50), ago(49), at -> 1, at -> 1e30, PROD)
                // Scraped every 16 minutes, and the counter is the sum of two minutes each.
                .container(
                        "slow",
                        "db-0",
                        "db",
                        ago(40),
                        NOW,
                        at -> at.getEpochSecond() / 120 % 8 == 0 ? 4 : Double.NaN,
                        memory,
                        "cluster=\"slow\"")
                .start("--web.route-prefix=/prom", "--query.max-samples=400");
        client = PrometheusClient.open();
    }

    @AfterAll
    static void stop() {
        if (client != null) {
            client.close();
            prometheus.close();
        }
    }

    private static CadvisorReader reader(String cluster) {
        return new CadvisorReader(client, PrometheusServer.at(prometheus.url() + "/prom/"), Map.of("cluster", cluster));
    }

    private static ClusterSnapshot cluster() {
        return ClusterSnapshot.empty(NOW)
                .with(NodeInfo.of(node("a", "8", "32Gi").get()))
                .with(PodInfo.of(pod("web-7f6d5c4b8-q9w8z")
                        .in("shop")
                        .label("pod-template-hash", "7f6d5c4b8")
                        .ownedBy("ReplicaSet", "web-7f6d5c4b8")
                        .get()))
                .with(PodInfo.of(
                        pod("db-0").in("slow").ownedBy("StatefulSet", "db").get()));
    }

    @Test
    void aWorkloadIsFollowedThroughRolloutsAndDuplicatesCountOnce() {
        List<Double> progress = new ArrayList<>();
        PastWeek week = PastWeek.read(reader("prod"), cluster(), progress::add);

        assertThat(week.warnings()).isEmpty();
        assertThat(progress)
                .as("the limit made it ask for less than days")
                .hasSizeGreaterThan(8)
                .isSorted()
                .endsWith(1.0);
        assertThat(week.history().of(WEB).containers())
                .map(ContainerHistory::name)
                .containsExactly("app");
        Week cpu = week.history().of(WEB).week("app", ResourceName.CPU);
        Week memory = week.history().of(WEB).week("app", ResourceName.MEMORY);
        for (long hour = HOUR - 168; hour <= HOUR; hour++) {
            boolean outage = hour > HOUR - 100 && hour < HOUR - 90;
            assertThat(cpu.at(hour))
                    .as("hour %d", hour - HOUR)
                    .isEqualTo(outage ? Week.GAP : hour % 24 == 15 ? 2000 : 250);
            assertThat(memory.at(hour)).isEqualTo(outage ? Week.GAP : 100 * MIB);
        }
    }

    @Test
    void aCronJobWithNoPodNowIsFoundAndItsImpossibleReadingIsAGap() {
        WorkloadHistory report = PastWeek.read(reader("prod"), cluster(), done -> {})
                .history()
                .of(new Workload("CronJob", "shop", "report"));

        assertThat(report.week("job", ResourceName.CPU).peak(HOUR)).isEqualTo(1000);
        assertThat(report.week("job", ResourceName.MEMORY).peak(HOUR)).isEqualTo(Week.GAP);
    }

    @Test
    void replicasAreCountedOnce() {
        Week replicas = PastWeek.replicas(reader("prod"), cluster(), done -> {}).get(WEB);

        assertThat(List.of(replicas.at(HOUR), replicas.at(HOUR - 20), replicas.at(HOUR - 95), replicas.at(HOUR - 168)))
                .containsExactly(2L, 1L, Week.GAP, 1L);
    }

    @Test
    void aSlowScrapeStillGivesARate() {
        UsageHistory history =
                PastWeek.read(reader("slow"), cluster(), done -> {}).history();

        assertThat(history.of(new Workload("StatefulSet", "slow", "db"))
                        .week("db", ResourceName.CPU)
                        .at(HOUR - 5))
                .isEqualTo(500);
    }

    @Test
    void aLabelsValueStaysText() {
        assertThat(PastWeek.read(reader("te\"st"), cluster(), done -> {})
                        .history()
                        .of(WEB)
                        .week("app", ResourceName.CPU)
                        .peak(HOUR))
                .isEqualTo(3000);
        assertThat(PastWeek.read(reader("\"} or {a=\"\n\\"), cluster(), done -> {})
                        .history()
                        .workloads())
                .isEmpty();
    }

    @Test
    void aWrongPrefixIsAnError() {
        CadvisorReader reader = new CadvisorReader(client, PrometheusServer.at(prometheus.url()), Map.of());

        assertThatThrownBy(() -> PastWeek.read(reader, cluster(), done -> {}))
                .isInstanceOf(SourceException.class)
                .hasMessage("HTTP 404, not a query result; check the URL and the credentials");
    }
}
