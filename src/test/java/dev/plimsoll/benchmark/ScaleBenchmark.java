package dev.plimsoll.benchmark;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.TestCluster;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures Plimsoll, or any other extender, on a real control plane, and prints a Markdown table for each size. */
@Command(name = "ScaleBenchmark", mixinStandardHelpOptions = true)
public final class ScaleBenchmark implements Callable<Integer> {

    @Option(names = "--nodes", split = ",", description = "Cluster sizes, each with ten pods a node (500,5000).")
    private List<Integer> sizes = List.of(500, 5000);

    @Option(names = "--executable", description = "A binary or jar to measure (those in target/).")
    private List<Path> executables = List.of();

    @Option(names = "--extender", description = "Measure the extender with this URL prefix instead.")
    private URI other;

    @Option(names = "--heap", description = "The executables' -Xmx (${DEFAULT-VALUE}).")
    private String heap = "384m";

    @Option(names = "--seconds", description = "How long to time each request (${DEFAULT-VALUE}).")
    private int seconds = 10;

    @Option(names = "--burst", description = "How many pods the scheduler binds in each run (${DEFAULT-VALUE}).")
    private int burst = 1000;

    public static void main(String... arguments) {
        System.exit(new CommandLine(new ScaleBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        URI echo = EchoExtender.start(Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1)));
        for (int nodes : sizes) {
            TestCluster cluster = TestCluster.with();
            try {
                cluster.beforeAll(null);
                print(nodes + " nodes, " + nodes * Fleet.PODS_PER_NODE + " pods", measure(cluster, nodes, echo));
            } finally {
                cluster.afterAll(null);
            }
        }
        return 0;
    }

    private Table<String, String, String> measure(TestCluster cluster, int nodes, URI echo) throws IOException {
        Table<String, String, String> results = HashBasedTable.create();
        Function<String, BiConsumer<String, String>> column = name -> (row, value) -> {
            System.err.println(nodes + " nodes, " + name + ": " + row + ": " + value);
            results.put(row, name, value);
        };
        Duration time = Duration.ofSeconds(seconds);
        Fleet.create(cluster, nodes, nodes * Fleet.PODS_PER_NODE);
        cluster.aggregate("metrics.k8s.io", "v1beta1", Fleet.metrics(nodes));
        cluster.apply(Fleet.configuration());
        URI subject = other != null
                ? other
                : URI.create("http://" + Ports.LOOPBACK + ":" + cluster.extenderPort() + "/scheduler");
        SchedulingRate scheduler = new SchedulingRate(cluster, Map.of("echo", echo, "subject", subject), burst);
        scheduler.measure("echo");
        if (other != null) {
            column.apply("other").accept("kube-scheduler, pods a second", scheduler.measure("subject"));
            ExtenderCalls.measure(other, nodes, time, column.apply("other"));
        } else {
            for (Path executable : Executables.orBuilt(executables)) {
                String name = Executables.name(executable);
                new Subject(cluster, nodes, time, column.apply(name))
                        .measure(executable.toAbsolutePath(), heap, scheduler);
            }
        }
        // Last, so that the nodes carry the same labels, and with no Plimsoll running to slow it.
        column.apply("echo").accept("kube-scheduler, pods a second", scheduler.measure("echo"));
        ExtenderCalls.measure(echo, nodes, time, column.apply("echo"));
        return results;
    }

    static void print(String title, Table<String, String, String> results) {
        List<String> columns = List.copyOf(results.columnKeySet());
        System.out.printf(
                "%n| %s | %s |%n|---|%s%n", title, String.join(" | ", columns), "---|".repeat(columns.size()));
        results.rowMap()
                .forEach((row, cells) -> System.out.printf(
                        "| %s | %s |%n",
                        row,
                        columns.stream()
                                .map(name -> cells.getOrDefault(name, ""))
                                .collect(joining(" | "))));
    }
}
