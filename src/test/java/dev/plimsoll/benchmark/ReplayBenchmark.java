package dev.plimsoll.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import dev.plimsoll.replay.MadeUpTrace;
import dev.plimsoll.sandbox.Child;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.zip.GZIPOutputStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times {@code replay} of one policy, reading included, on a trace and on two made-up ones, and prints a Markdown table. */
@Command(name = "ReplayBenchmark", mixinStandardHelpOptions = true)
public final class ReplayBenchmark implements Callable<Integer> {
    private static final Duration LIMIT = Duration.ofMinutes(20);

    @Option(names = "--trace", description = "A trace to time as well.")
    private List<Path> traces = List.of();

    @Option(
            names = "--workloads",
            description = "Of the smaller made-up trace, with four pods each on average (${DEFAULT-VALUE}).")
    private int workloads = 250;

    @Option(names = "--days", description = "Of the made-up traces (${DEFAULT-VALUE}).")
    private int days = 10;

    @Option(names = "--policy", description = "The policy (${DEFAULT-VALUE}).")
    private String policy = "plimsoll";

    @Option(names = "--executable", description = "A binary or jar to measure (those in target/).")
    private List<Path> executables = List.of();

    public static void main(String... arguments) {
        System.exit(new CommandLine(new ReplayBenchmark()).execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        Path small = madeUp(workloads);
        Path large = madeUp(10 * workloads);
        System.out.println("| Executable | Trace | Seconds | Times the smaller |\n|---|---|---|---|");
        for (Path executable : Executables.orBuilt(executables)) {
            String row = "| " + Executables.name(executable) + " | %s | %.1f | %s |%n";
            for (Path trace : traces) {
                System.out.printf(Locale.ROOT, row, trace.getFileName(), seconds(executable, trace), "");
            }
            double base = seconds(executable, small);
            System.out.printf(Locale.ROOT, row, workloads + " workloads", base, "");
            double tenfold = seconds(executable, large);
            System.out.printf(
                    Locale.ROOT,
                    row,
                    10 * workloads + " workloads",
                    tenfold,
                    String.format(Locale.ROOT, "%.1f", tenfold / base));
        }
        return 0;
    }

    private Path madeUp(int count) throws IOException {
        Path file = Files.createTempFile("trace", ".csv.gz");
        file.toFile().deleteOnExit();
        try (Writer csv =
                new BufferedWriter(new OutputStreamWriter(new GZIPOutputStream(Files.newOutputStream(file)), UTF_8))) {
            MadeUpTrace.write(MadeUpTrace.DAILY_CYCLE.of(count, days, 1), csv);
        }
        return file;
    }

    private double seconds(Path executable, Path trace) {
        Stopwatch time = Stopwatch.createStarted();
        try (Child replay = Executables.command(
                        executable, "2g", List.of("replay", "-f", trace.toString(), "--policy", policy))
                .start()) {
            replay.output(LIMIT);
        }
        return time.elapsed().toMillis() / 1000.0;
    }
}
