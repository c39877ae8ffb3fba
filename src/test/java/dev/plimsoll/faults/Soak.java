package dev.plimsoll.faults;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.RateLimiter;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.testing.Cli;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Keeps two replicas busy, and fails if their memory, threads or open files grow. Linux only. See docs/faults.md. */
@Command(name = "Soak", mixinStandardHelpOptions = true)
public final class Soak implements Callable<Integer> {
    private static final int SAMPLES = 60;
    private static final Path HISTOGRAMS = Path.of("target", "soak");
    private static final Duration TOKEN_LIFE = Duration.ofMinutes(10);

    @Parameters(
            arity = "0..1",
            paramLabel = "DURATION",
            description = "How long to run, such as 2m (${DEFAULT-VALUE}).")
    private String duration = "1h";

    @Option(names = "--every", description = "The least time from one round to the next (${DEFAULT-VALUE}).")
    private String every = "15s";

    @Option(names = "--seed", description = "Decides the changes asked for (${DEFAULT-VALUE}).")
    private long seed = 1;

    @Option(names = "--executable", description = "The binary or jar to run (the jar in target/).")
    private Path executable = Cli.executable();

    private record Sample(double liveHeap, double anonymous, double threads, double files) {
        static Sample of(Replica replica, Path histogram) throws IOException {
            Path process = Path.of("/proc", String.valueOf(replica.pid()));
            Properties status = new Properties();
            status.load(new StringReader(Files.readString(process.resolve("status"))));
            try (Stream<Path> files = Files.list(process.resolve("fd"))) {
                return new Sample(
                        Cli.isNative() ? Double.NaN : measureLiveHeap(replica, histogram),
                        Double.parseDouble(status.getProperty("RssAnon").replace("kB", "")) / 1024,
                        Double.parseDouble(status.getProperty("Threads")),
                        (double) files.count());
            }
        }

        /** In MiB. The histogram follows a full collection, and is kept so that whatever grows can be named. */
        private static double measureLiveHeap(Replica replica, Path histogram) throws IOException {
            Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
            String classes = Cli.program(jcmd, String.valueOf(replica.pid()), "GC.class_histogram")
                    .run()
                    .ok()
                    .stdout()
                    .strip();
            Files.writeString(histogram, classes);
            return Long.parseLong(classes.substring(classes.lastIndexOf(' ') + 1)) / 1024.0 / 1024;
        }
    }

    public static void main(String... arguments) {
        System.exit(new CommandLine(new Soak()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Duration length = Durations.parse(duration);
        System.setProperty("plimsoll.executable", executable.toString());
        TestCluster cluster = Stage.newCluster();
        try {
            cluster.beforeAll(null);
            try (Stage stage = new Stage(cluster, seed)) {
                stage.open();
                return soak(stage, length, Durations.parse(every)) ? 0 : 1;
            }
        } catch (AssertionError failure) {
            // picocli would let it end the main thread alone, and the clients' threads would keep the process alive.
            failure.printStackTrace();
            return 1;
        } finally {
            cluster.afterAll(null);
        }
    }

    private static boolean soak(Stage stage, Duration length, Duration every) throws IOException {
        Files.createDirectories(HISTOGRAMS);
        RateLimiter pace = RateLimiter.create(1000.0 / every.toMillis());
        Pair.Member leader = stage.pair.leader();
        List<Replica> replicas =
                List.of(leader.process(), stage.pair.other(leader).process());
        List<List<Sample>> samples = List.of(new ArrayList<>(), new ArrayList<>());
        Churn churn = new Churn(stage.cluster, stage.source.port());
        Stopwatch clock = Stopwatch.createStarted();
        Stopwatch tokenAge = Stopwatch.createStarted();
        System.out.println("seconds  rounds   leader: heap anonymous threads files   follower: the same");
        for (int round = 1; clock.elapsed().compareTo(length) < 0; round++) {
            pace.acquire();
            churn.turn();
            stage.world.stir();
            stage.converge();
            stage.judge();
            if (tokenAge.elapsed().compareTo(TOKEN_LIFE) > 0) {
                stage.pair.rotateToken();
                tokenAge.reset().start();
            }
            if (clock.elapsed()
                            .compareTo(
                                    length.multipliedBy(samples.get(0).size()).dividedBy(SAMPLES))
                    >= 0) {
                System.out.printf("%7d %7d", clock.elapsed().toSeconds(), round);
                for (int i = 0; i < replicas.size(); i++) {
                    Sample sample = Sample.of(
                            replicas.get(i),
                            HISTOGRAMS.resolve("%s-round-%04d.txt".formatted(i == 0 ? "leader" : "follower", round)));
                    samples.get(i).add(sample);
                    System.out.printf(
                            Locale.ROOT,
                            " %14.2f %9.1f %7.0f %5.0f",
                            sample.liveHeap,
                            sample.anonymous,
                            sample.threads,
                            sample.files);
                }
                System.out.println();
            }
        }
        stage.tally().forEachEntry((what, count) -> System.out.printf("%7d %s%n", count, what));
        List<Growth> verdicts = Stream.concat(judge("leader", samples.get(0)), judge("follower", samples.get(1)))
                .toList();
        verdicts.forEach(System.out::println);
        return verdicts.stream().noneMatch(Growth::grew);
    }

    private static Stream<Growth> judge(String who, List<Sample> samples) {
        return Stream.of(
                // A JVM's anonymous memory follows its collector and its compiler, and the binary gives no histogram.
                Cli.isNative()
                        ? Growth.of(who + ", anonymous MiB", Lists.transform(samples, Sample::anonymous), 0.05, 2)
                        : Growth.of(who + ", live heap MiB", Lists.transform(samples, Sample::liveHeap), 0, 1),
                Growth.of(who + ", threads", Lists.transform(samples, Sample::threads), 0, 4),
                Growth.of(who + ", open files", Lists.transform(samples, Sample::files), 0, 8));
    }
}
