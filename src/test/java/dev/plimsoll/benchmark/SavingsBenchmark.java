package dev.plimsoll.benchmark;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.plimsoll.history.Checkpoint;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.ContainerHistory;
import dev.plimsoll.model.history.UsageHistory;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.model.history.WorkloadHistory;
import dev.plimsoll.sandbox.Child;
import dev.plimsoll.testing.MadeUpPrometheus;
import dev.plimsoll.testing.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times {@code plimsoll savings} on a real control plane, with the week from a real Prometheus and from a checkpoint. */
@Command(name = "SavingsBenchmark", mixinStandardHelpOptions = true)
public final class SavingsBenchmark implements Callable<Integer> {
    private static final int PODS_PER_NODE = 10;
    private static final int PODS_PER_WORKLOAD = 10;
    private static final int WORKLOADS_PER_NAMESPACE = 10;
    private static final String HASH = "7f6d5c4b8";

    @Option(names = "--nodes", split = ",", description = "Cluster sizes, each with ten pods a node (50,500).")
    private List<Integer> sizes = List.of(50, 500);

    @Option(names = "--executable", description = "A binary or jar to measure (those in target/).")
    private List<Path> executables = List.of();

    @Option(
            names = "--scrape-minutes",
            description = "Between the made-up samples, or 0 for no Prometheus (${DEFAULT-VALUE}).")
    private int scrapeMinutes = 10;

    private final Table<String, String, String> results = HashBasedTable.create();

    public static void main(String... arguments) {
        System.exit(new CommandLine(new SavingsBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        for (int nodes : sizes) {
            TestCluster cluster = TestCluster.with().bare();
            Path folder = Files.createTempDirectory("savings");
            try (MadeUpPrometheus prometheus = new MadeUpPrometheus(folder, Duration.ofMinutes(scrapeMinutes))) {
                cluster.beforeAll(null);
                fill(cluster, prometheus, nodes);
                measure(cluster, nodes + " nodes, checkpoint", "--plimsoll-namespace=default");
                if (scrapeMinutes > 0) {
                    measure(
                            cluster,
                            nodes + " nodes, Prometheus",
                            "--prometheus-url=" + prometheus.start().url());
                }
            } finally {
                cluster.afterAll(null);
                FileUtils.deleteDirectory(folder.toFile());
            }
        }
        ScaleBenchmark.print("savings", results);
        return 0;
    }

    /** Pods request 2.5 of a node's 32 cores. One workload in five has an HPA, so every pool is packed twice. */
    private static void fill(TestCluster cluster, MadeUpPrometheus prometheus, int nodes) {
        Instant now = Instant.now();
        long hour = Week.hourOf(now);
        int workloads = nodes * PODS_PER_NODE / PODS_PER_WORKLOAD;
        Map<Workload, WorkloadHistory> weeks = new HashMap<>();
        Fleet.inParallel(nodes, i -> cluster.create(Fleet.nodeOf(i)));
        for (int i = 0; i < workloads; i++) {
            int number = i;
            Workload workload = workload(i);
            if (i % WORKLOADS_PER_NAMESPACE == 0) {
                cluster.createNamespace(workload.namespace());
            }
            if (i % 5 == 0) {
                cluster.apply("""
                        apiVersion: autoscaling/v2
                        kind: HorizontalPodAutoscaler
                        metadata: {name: %1$s, namespace: %2$s}
                        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %1$s}, maxReplicas: 20}
                        """.formatted(workload.name(), workload.namespace()));
            }
            long bytes = (1L + i % 4) << 29;
            weeks.put(
                    workload,
                    new WorkloadHistory(List.of(new ContainerHistory(
                            "main",
                            Week.of(
                                    hour,
                                    LongStream.range(0, Week.HOURS)
                                            .map(age -> millis(number, hour - age))
                                            .toArray()),
                            Week.of(
                                    hour,
                                    LongStream.range(0, Week.HOURS)
                                            .map(age -> bytes)
                                            .toArray())))));
            for (int replica = 0; replica < PODS_PER_WORKLOAD; replica++) {
                prometheus.container(
                        workload.namespace(),
                        podName(workload, replica),
                        "main",
                        Instant.ofEpochSecond((hour - Week.HOURS) * 3600),
                        now,
                        at -> millis(number, Week.hourOf(at)) / 1000.0,
                        at -> bytes);
            }
        }
        Checkpoint.of(UsageHistory.EMPTY.with(weeks), "default").forEach(cluster::create);
        Fleet.inParallel(nodes * PODS_PER_NODE, i -> {
            Workload workload = workload(i / PODS_PER_WORKLOAD);
            ObjectNode pod = Fleet.podOf(podName(workload, i % PODS_PER_WORKLOAD), i / PODS_PER_WORKLOAD);
            pod.withObject("/metadata")
                    .put("namespace", workload.namespace())
                    .withObjectProperty("labels")
                    .put("pod-template-hash", HASH);
            pod.withObject("/metadata/ownerReferences/0").put("name", workload.name() + "-" + HASH);
            pod.withObject("/spec").put("nodeName", Fleet.nodeName(i % nodes));
            pod.withObject("/spec/containers/0/resources/requests")
                    .put("cpu", "2500m")
                    .put("memory", "6Gi");
            if (i / PODS_PER_WORKLOAD % 4 == 0) {
                pod.withArray("/spec/topologySpreadConstraints")
                        .addObject()
                        .put("maxSkew", 1)
                        .put("topologyKey", "topology.kubernetes.io/zone")
                        .put("whenUnsatisfiable", "DoNotSchedule")
                        .withObject("/labelSelector/matchLabels")
                        .put("app", workload.name());
            }
            cluster.patchStatus(
                    cluster.ref(cluster.create(pod)),
                    "{status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}");
        });
    }

    private static Workload workload(int number) {
        return new Workload("Deployment", "team-" + number / WORKLOADS_PER_NAMESPACE, "service-" + number);
    }

    private static String podName(Workload workload, int replica) {
        return workload.name() + "-" + HASH + "-bcdf" + replica;
    }

    /** A daily cycle, whose peak differs in time and height between workloads. */
    private static long millis(int workload, long hour) {
        return Math.round((100 + workload % 7 * 100) * (1.5 + Math.sin((hour + workload % 6) * Math.PI / 12)));
    }

    private void measure(TestCluster cluster, String row, String source) throws IOException {
        for (Path executable : Executables.orBuilt(executables)) {
            Stopwatch clock = Stopwatch.createStarted();
            try (Child run = Executables.command(executable, "768m", List.of("savings", source))
                            .kubeconfig(cluster.kubeconfig())
                            .start();
                    MemoryPeak memory = new MemoryPeak(run.pid())) {
                String output = run.output(Duration.ofMinutes(30));
                String headline = output.lines()
                        .filter(line -> line.startsWith("This cluster could"))
                        .findFirst()
                        .orElseThrow(() -> new IllegalStateException("it found nothing to save:\n" + output));
                String cost = "%.1f s, %.1f s of CPU, %d MiB"
                        .formatted(
                                clock.elapsed().toMillis() / 1000.0,
                                memory.cpuTime().toMillis() / 1000.0,
                                memory.mebibytes());
                System.err.println(row + ": " + cost + ". " + headline);
                results.put(row, Executables.name(executable), cost);
            }
        }
    }
}
