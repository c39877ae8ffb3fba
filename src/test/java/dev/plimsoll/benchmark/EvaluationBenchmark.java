package dev.plimsoll.benchmark;

import static dev.plimsoll.testing.Eventually.consistently;
import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Table;
import com.google.common.math.Quantiles;
import com.google.common.math.Stats;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Measures evaluation on a real control plane, with every policy scripting every pod, and prints a Markdown table. */
@Command(name = "EvaluationBenchmark", mixinStandardHelpOptions = true)
public final class EvaluationBenchmark implements Callable<Integer> {
    private static final Duration LIMIT = Duration.ofMinutes(20);
    private static final Duration PAUSE = Duration.ofMillis(1500);

    @Option(names = "--policies", description = "A third of each kind (${DEFAULT-VALUE}).")
    private int policies = 100;

    @Option(names = "--objects", description = "Pods of about 5 KB (${DEFAULT-VALUE}).")
    private int objects = 10_000;

    @Option(names = "--changes", description = "How many single changes to time (${DEFAULT-VALUE}).")
    private int changes = 30;

    @Option(names = "--burst", description = "How many pods change at once (${DEFAULT-VALUE}).")
    private int burst = 1000;

    @Option(names = "--executable", description = "A binary or jar to measure (those in target/).")
    private List<Path> executables = List.of();

    @Option(names = "--heap", description = "The executables' -Xmx (${DEFAULT-VALUE}).")
    private String heap = "384m";

    private final TestCluster cluster = TestCluster.with();

    public static void main(String... arguments) {
        System.exit(new CommandLine(new EvaluationBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        if (changes < 1 || changes > policies || burst < policies || burst + changes > objects) {
            System.err.println("needs 1 <= --changes <= --policies <= --burst, and --burst + --changes <= --objects");
            return 2;
        }
        Table<String, String, String> results = HashBasedTable.create();
        try {
            cluster.beforeAll(null);
            Fleet.inParallel(objects, i -> cluster.create(Fleet.podOf(Alarms.pod(i), i / 25)));
            for (Path executable : Executables.orBuilt(executables)) {
                try (Alarms alarms = new Alarms(cluster, policies)) {
                    measure(executable, alarms, (row, value) -> {
                        System.err.println(row + ": " + value);
                        results.put(row, Executables.name(executable), value);
                    });
                }
            }
        } finally {
            cluster.afterAll(null);
        }
        ScaleBenchmark.print(policies + " policies, " + objects + " pods", results);
        return 0;
    }

    private void measure(Path executable, Alarms alarms, BiConsumer<String, String> report) {
        long start = System.nanoTime();
        try (Replica plimsoll = launch(executable);
                MemoryPeak memory = new MemoryPeak(plimsoll.pid())) {
            eventually(LIMIT, () -> assertThat(alarms.reports()).isEqualTo(policies));
            report.accept("from start to the last first report, s", decimal((System.nanoTime() - start) / 1e9));
            settle(plimsoll);
            singleChanges(alarms, report);
            settle(plimsoll);
            burst(plimsoll, alarms, report);
            report.accept("failed evaluations", String.valueOf((long)
                    plimsoll.metric("plimsoll_evaluations_total", "failed")));
            report.accept("anonymous memory, peak MiB", String.valueOf(memory.mebibytes()));
            plimsoll.stop();
        }
    }

    private Replica launch(Path executable) {
        List<String> arguments = List.of(
                "serve",
                "--features=evaluation",
                "--bind-address=" + Ports.LOOPBACK,
                "--http-port=" + cluster.extenderPort(),
                "--https-port=-1");
        return cluster.launch(
                Executables.command(executable, heap, arguments).kubeconfig(cluster.plimsollKubeconfig()),
                cluster.extenderPort(),
                -1);
    }

    /** Each is timed from before its write is sent until a watch delivers the report. Every policy re-evaluates. */
    private void singleChanges(Alarms alarms, BiConsumer<String, String> report) {
        List<Double> millis = new ArrayList<>();
        for (int i = 0; i < changes; i++) {
            int policy = i * 37 % policies;
            long start = System.nanoTime();
            alarms.raise(burst + i, policy);
            eventually(LIMIT, () -> assertThat(alarms.shown(policy)).isTrue());
            millis.add((alarms.lastArrival(policy) - start) / 1e6);
            alarms.clear(burst + i);
            eventually(LIMIT, () -> assertThat(alarms.shown(policy)).isFalse());
            Uninterruptibles.sleepUninterruptibly(PAUSE);
        }
        report.accept(
                "one change until its report, median / worst ms",
                Math.round(Quantiles.median().compute(millis)) + " / "
                        + Math.round(Stats.of(millis).max()));
    }

    private void burst(Replica plimsoll, Alarms alarms, BiConsumer<String, String> report) {
        double[] before = evaluations(plimsoll);
        long start = System.nanoTime();
        Fleet.inParallel(burst, i -> alarms.raise(i, i % policies));
        long end = System.nanoTime();
        eventually(LIMIT, () -> assertThat(alarms.showAll(burst)).isTrue());
        long last = IntStream.range(0, policies)
                .mapToLong(alarms::lastArrival)
                .max()
                .orElseThrow();
        settle(plimsoll);
        double[] after = evaluations(plimsoll);
        Stats each = Stats.of(IntStream.range(0, policies).mapToDouble(i -> after[i] - before[i]));
        report.accept("a burst of " + burst + " changes is written in, s", decimal((end - start) / 1e9));
        report.accept("evaluations of each policy, mean / most", decimal(each.mean()) + " / " + Math.round(each.max()));
        report.accept("from its end to the last report, s", decimal((last - end) / 1e9));
    }

    private double[] evaluations(Replica plimsoll) {
        return IntStream.range(0, policies)
                .mapToDouble(i -> plimsoll.metric("plimsoll_evaluations_total", "policy=\"" + Alarms.policy(i) + "\""))
                .toArray();
    }

    private static void settle(Replica plimsoll) {
        eventually(LIMIT, () -> {
            double count = plimsoll.metric("plimsoll_evaluations_total");
            consistently(
                    Duration.ofSeconds(4),
                    () -> assertThat(plimsoll.metric("plimsoll_evaluations_total"))
                            .isEqualTo(count));
        });
    }

    private static String decimal(double value) {
        return String.format(Locale.ROOT, "%.1f", value);
    }
}
