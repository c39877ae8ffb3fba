package dev.plimsoll.cli;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.decide.overcommit.load.DynamicRatio;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.replay.Replay;
import dev.plimsoll.replay.ReplayReport;
import dev.plimsoll.replay.Scenario;
import dev.plimsoll.replay.Trace;
import dev.plimsoll.replay.TraceReader;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Show what overcommit would have gained and risked on recorded use.",
        sortOptions = false)
final class ReplayCommand implements Callable<Integer> {
    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "TRACE",
            description =
                    "CSV with the columns workload,minute,cpu_percent,memory_percent, gzipped or not; - for standard input.")
    String source = "";

    @Option(names = "--resource", paramLabel = "cpu|memory", description = "What to overcommit (${DEFAULT-VALUE}).")
    ResourceName resource = ResourceName.CPU;

    @Option(names = "--target", paramLabel = "PERCENT", description = "Plimsoll's targetLoad (${DEFAULT-VALUE}).")
    int target = DynamicRatio.DEFAULT_TARGET_LOAD;

    @Option(
            names = "--max-ratio",
            paramLabel = "RATIO",
            description = "The highest ratio, for every policy (${DEFAULT-VALUE}).")
    BigDecimal maxRatio = BigDecimal.valueOf(4);

    @Option(names = "--overcommit-window", paramLabel = "DURATION", description = "As given to serve (1h).")
    Duration window = Duration.ofHours(1);

    @Option(
            names = "--overload-budget",
            paramLabel = "PERCENT",
            description = "The share of node-intervals that best-static may overload (${DEFAULT-VALUE}).")
    double overloadBudget = 0.1;

    @Option(
            names = "--katalyst-target",
            paramLabel = "PERCENT",
            description = "Katalyst's target load (its own default: 60 for CPU, 80 for memory).")
    @Nullable
    Integer katalystTarget;

    @Option(names = "--nodes", paramLabel = "N", description = "The size of the simulated pool (${DEFAULT-VALUE}).")
    int nodes = 200;

    @Option(
            names = "--node-size",
            paramLabel = "N",
            description = "A node's size, where pods request 0.5, 1, 2 or 4 (${DEFAULT-VALUE}).")
    int nodeSize = 32;

    @Option(names = "--mean-lifetime", paramLabel = "DURATION", description = "How long a pod runs on average (4h).")
    Duration meanLifetime = Duration.ofHours(4);

    @Option(names = "--seed", paramLabel = "N", description = "Picks the backlog of pods (${DEFAULT-VALUE}).")
    long seed = 1;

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
        Scenario scenario = scenario();
        Replay replay = new Replay(read(), scenario);
        ReplayReport report = replay.report();
        output.print(report, report::text);
        if (html != null) {
            write(
                    html,
                    replay.html(
                            source.equals("-")
                                    ? "stdin"
                                    : String.valueOf(Path.of(source).getFileName())));
        }
        return ExitCodes.DONE;
    }

    private Scenario scenario() {
        int katalyst = requireNonNullElse(katalystTarget, resource.katalystTargetLoad());
        require(target >= 1 && target <= 100, "--target must be a percentage from 1 to 100");
        require(katalyst >= 1 && katalyst <= 100, "--katalyst-target must be a percentage from 1 to 100");
        require(
                maxRatio.compareTo(BigDecimal.ONE) >= 0 && maxRatio.compareTo(BigDecimal.TEN) <= 0,
                "--max-ratio must be from 1 to 10");
        require(overloadBudget >= 0 && overloadBudget <= 100, "--overload-budget must be a percentage from 0 to 100");
        require(nodes >= 1 && nodes <= 10_000, "--nodes must be from 1 to 10000");
        require(nodeSize >= 4 && nodeSize <= 1024, "--node-size must be from 4, the largest pod, to 1024");
        require(meanLifetime.toMinutes() >= 1, "--mean-lifetime must be at least 1m");
        require(window.toMinutes() >= 1 && window.toDays() <= 365, "--overcommit-window must be from 1m to a year");
        return new Scenario(
                resource,
                target,
                maxRatio,
                window.toMinutes(),
                katalyst,
                overloadBudget,
                nodes,
                nodeSize,
                meanLifetime.toMinutes(),
                seed);
    }

    private Trace read() {
        if (source.equals("-")) {
            return TraceReader.read(System.in, "stdin", resource);
        }
        try (InputStream file = new FileInputStream(source)) {
            require(
                    html == null || !Files.exists(html) || !Files.isSameFile(html, Path.of(source)),
                    "--html would overwrite the trace");
            return TraceReader.read(file, source, resource);
        } catch (IOException e) {
            throw new BadInputException("cannot read " + e.getMessage(), e);
        }
    }

    private static void write(Path file, String page) {
        try (OutputStream out = new FileOutputStream(file.toFile())) {
            out.write(page.getBytes(UTF_8));
        } catch (IOException e) {
            throw new BadInputException("--html: cannot write " + e.getMessage(), e);
        }
        System.err.println("wrote " + file);
    }
}
