package dev.plimsoll.cli;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Doubles;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.model.text.Printable;
import dev.plimsoll.replay.Inflation;
import dev.plimsoll.replay.PolicyName;
import dev.plimsoll.replay.Replay;
import dev.plimsoll.replay.ReplayReport;
import dev.plimsoll.replay.TraceReader;
import dev.plimsoll.simulate.SimulationSettings;
import dev.plimsoll.simulate.Trace;
import java.io.BufferedWriter;
import java.io.FileInputStream;
import java.io.FileWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Show how many nodes each policy would have needed on recorded use, and at what risk.",
        sortOptions = false)
final class ReplayCommand implements Callable<Integer> {
    private static final Size LARGEST_NODE = Size.of("4096", "64Ti");

    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "TRACE",
            description = "CSV with the columns " + TraceReader.HEADER + ", gzipped or not; - for standard input.")
    String source = "";

    @Option(
            names = "--policy",
            split = ",",
            paramLabel = "NAME",
            description = "Of requests, right-sized, katalyst, plimsoll-overcommit and plimsoll (all).")
    List<String> policies = new ArrayList<>();

    @Option(names = "--node-size", paramLabel = "CORES", description = "A node's real CPU (${DEFAULT-VALUE}).")
    String nodeSize = "32";

    @Option(names = "--node-memory", paramLabel = "QUANTITY", description = "A node's real memory (${DEFAULT-VALUE}).")
    String nodeMemory = "128Gi";

    @Option(
            names = "--mean-lifetime",
            paramLabel = "DURATION",
            description = "How long a pod runs on average before it is restarted (72h).")
    Duration meanLifetime = Duration.ofDays(3);

    @Option(names = "--seed", paramLabel = "N", description = "Picks the restarts (${DEFAULT-VALUE}).")
    long seed = 1;

    @Option(
            names = "--warm-up",
            paramLabel = "DURATION",
            description = "Simulated, and not scored (168h, or a quarter of a shorter trace).")
    @Nullable
    Duration warmUp;

    @Option(
            names = "--reading-lag",
            paramLabel = "DURATION",
            description = "How much later than usual a policy learns of use (0s).")
    Duration readingLag = Duration.ZERO;

    @Option(
            names = "--overload-budget",
            paramLabel = "PERCENT",
            description = "The share of node-intervals with CPU overload that the table calls kept (${DEFAULT-VALUE}).")
    double overloadBudget = 0.1;

    @Option(
            names = "--resource",
            paramLabel = "cpu|memory",
            description = "What katalyst and plimsoll-overcommit inflate (both).")
    @Nullable
    ResourceName resource;

    @Option(names = "--max-ratio", paramLabel = "RATIO", description = "Their highest ratio (${DEFAULT-VALUE}).")
    BigDecimal maxRatio = Inflation.DEFAULTS.maxRatio();

    @Option(
            names = "--target",
            paramLabel = "PERCENT",
            description = "The targetLoad of plimsoll-overcommit (${DEFAULT-VALUE}).")
    int target = Inflation.DEFAULTS.target();

    @Option(names = "--overcommit-window", paramLabel = "DURATION", description = "As given to serve (1h).")
    Duration window = Inflation.DEFAULTS.window();

    @Option(
            names = "--katalyst-target",
            paramLabel = "PERCENT",
            description = "Katalyst's target load (its own default: 60 for CPU, 80 for memory).")
    @Nullable
    Integer katalystTarget;

    @Option(names = "--nodes", hidden = true)
    @Nullable
    String nodes;

    @Option(
            names = "--placements",
            paramLabel = "FILE",
            description = "For one policy, write a row of CSV whenever a pod's node changes.")
    @Nullable
    Path placements;

    @Option(
            names = "--html",
            paramLabel = "FILE",
            arity = "0..1",
            fallbackValue = "replay.html",
            description = "Also write a page with charts (${FALLBACK-VALUE}).")
    @Nullable
    Path html;

    @Mixin
    OutputOptions output = new OutputOptions();

    @Override
    public Integer call() {
        List<PolicyName> chosen = policies.isEmpty()
                ? List.of(PolicyName.values())
                : policies.stream().map(PolicyName::parse).distinct().toList();
        require(placements == null || chosen.size() == 1, "--placements needs one --policy");
        require(overloadBudget >= 0 && overloadBudget <= 100, "--overload-budget must be a percentage from 0 to 100");
        require(meanLifetime.toMinutes() >= 1, "--mean-lifetime must be at least 1m");
        Size node = node();
        Inflation inflation = inflation();
        Trace trace = read();
        Duration unscored = warmUp == null ? Replay.usualWarmUp(trace) : warmUp;
        Replay replay = new Replay(
                trace,
                new SimulationSettings(node, meanLifetime, seed, unscored, readingLag),
                inflation,
                overloadBudget);
        if (nodes != null) {
            System.err.println("warning: --nodes has no effect: the simulated autoscaler adds and removes nodes");
        }
        List<String> oversized = replay.oversized();
        if (!oversized.isEmpty()) {
            System.err.println(
                    "warning: these request more than a node has, and stay Pending; see --node-size and --node-memory: "
                            + Printable.of(Names.few(oversized)));
        }
        if (placements == null) {
            chosen.forEach(replay::run);
        } else {
            write("--placements", placements, file -> replay.run(chosen.get(0), file));
        }
        ReplayReport report = replay.report();
        output.print(report, report::text);
        if (html != null) {
            String name = source.equals("-")
                    ? "stdin"
                    : String.valueOf(Path.of(source).getFileName());
            write("--html", html, file -> file.write(replay.html(name)));
        }
        return ExitCodes.DONE;
    }

    /** A bare number for memory is GiB, as in a trace. */
    private Size node() {
        Size size = Size.of(nodeSize, Doubles.tryParse(nodeMemory) == null ? nodeMemory : nodeMemory + "Gi");
        require(
                size.cpuMillis() >= 100 && size.cpuMillis() <= LARGEST_NODE.cpuMillis(),
                "--node-size must be from 100m to 4096 cores");
        require(
                size.memoryBytes() >= 128 << 20 && size.memoryBytes() <= LARGEST_NODE.memoryBytes(),
                "--node-memory must be a quantity from 128Mi to 64Ti");
        return size;
    }

    private Inflation inflation() {
        require(target >= 1 && target <= 100, "--target must be a percentage from 1 to 100");
        require(
                katalystTarget == null || (katalystTarget >= 1 && katalystTarget <= 100),
                "--katalyst-target must be a percentage from 1 to 100");
        require(
                maxRatio.compareTo(BigDecimal.ONE) >= 0 && maxRatio.compareTo(BigDecimal.TEN) <= 0,
                "--max-ratio must be from 1 to 10");
        require(window.toMinutes() >= 1 && window.toDays() <= 365, "--overcommit-window must be from 1m to a year");
        return new Inflation(
                resource == null ? Inflation.DEFAULTS.resources() : Set.of(resource),
                target,
                katalystTarget,
                maxRatio,
                window);
    }

    private Trace read() {
        require(
                html == null
                        || placements == null
                        || !html.toAbsolutePath()
                                .normalize()
                                .equals(placements.toAbsolutePath().normalize()),
                "--html and --placements name the same file");
        if (source.equals("-")) {
            return TraceReader.read(System.in, "stdin");
        }
        try (InputStream file = new FileInputStream(source)) {
            require(!isTheTrace(html), "--html would overwrite the trace");
            require(!isTheTrace(placements), "--placements would overwrite the trace");
            return TraceReader.read(file, source);
        } catch (IOException e) {
            throw new BadInputException("cannot read " + e.getMessage(), e);
        }
    }

    private boolean isTheTrace(@Nullable Path file) throws IOException {
        return file != null && Files.exists(file) && Files.isSameFile(file, Path.of(source));
    }

    private interface Contents {
        void writeTo(Writer file) throws IOException;
    }

    private static void write(String flag, Path file, Contents contents) {
        try (Writer out = new BufferedWriter(new FileWriter(file.toFile(), UTF_8))) {
            contents.writeTo(out);
        } catch (IOException e) {
            throw new BadInputException(flag + ": cannot write " + e.getMessage(), e);
        }
        System.err.println("wrote " + file);
    }
}
