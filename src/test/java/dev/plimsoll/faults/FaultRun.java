package dev.plimsoll.faults;

import com.google.common.collect.Multiset;
import dev.plimsoll.testing.Cli;
import dev.plimsoll.testing.TestCluster;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Strikes two replicas with faults in a seeded order, and checks the invariants after each. See docs/faults.md. */
@Command(name = "FaultRun", mixinStandardHelpOptions = true)
public final class FaultRun implements Callable<Integer> {
    @Option(names = "--seed", description = "Decides the order of the faults and the changes asked for (random).")
    private long seed = new SecureRandom().nextInt(1_000_000);

    @Option(names = "--rounds", description = "How often each fault strikes (${DEFAULT-VALUE}).")
    private int rounds = 5;

    @Option(names = "--faults", split = ",", description = "Any of ${COMPLETION-CANDIDATES} (all).")
    private List<Fault> faults = List.of(Fault.values());

    @Option(names = "--executable", description = "The binary or jar to run (the jar in target/).")
    private Path executable = Cli.executable();

    public static void main(String... arguments) {
        System.exit(new CommandLine(new FaultRun()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        System.setProperty("plimsoll.executable", executable.toString());
        TestCluster cluster = Stage.newCluster();
        try {
            cluster.beforeAll(null);
            run(cluster, seed, rounds, faults);
        } catch (AssertionError failure) {
            // picocli would let it end the main thread alone, and the clients' threads would keep the process alive.
            failure.printStackTrace();
            return 1;
        } finally {
            cluster.afterAll(null);
        }
        return 0;
    }

    /** Gives the tally of what the invariants judged. */
    static Multiset<String> run(TestCluster cluster, long seed, int rounds, List<Fault> faults) throws Exception {
        System.out.println("Fault run with seed " + seed + "; the logs go to target/faults");
        try (Stage stage = new Stage(cluster, seed)) {
            stage.open();
            stage.converge();
            for (int round = 0; round < rounds; round++) {
                List<Fault> order = new ArrayList<>(faults);
                Collections.shuffle(order, stage.random);
                for (Fault fault : order) {
                    System.out.printf("%tT %-22s", Instant.now().atZone(ZoneOffset.UTC), fault);
                    Duration taken = fault.strike(stage);
                    stage.judge();
                    System.out.printf(Locale.ROOT, "converged in %4.1f s%n", taken.toMillis() / 1000.0);
                }
            }
            stage.tally().forEachEntry((what, count) -> System.out.printf("%7d %s%n", count, what));
            return stage.tally();
        }
    }
}
