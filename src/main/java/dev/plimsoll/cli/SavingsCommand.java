package dev.plimsoll.cli;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Printable;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.savings.NodePrices;
import dev.plimsoll.savings.Savings;
import dev.plimsoll.savings.report.SavingsCsv;
import dev.plimsoll.savings.report.SavingsPage;
import dev.plimsoll.savings.report.SavingsReport;
import dev.plimsoll.savings.report.SavingsText;
import dev.plimsoll.telemetry.prometheus.CadvisorReader;
import dev.plimsoll.telemetry.prometheus.PrometheusClient;
import dev.plimsoll.telemetry.prometheus.PrometheusServer;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "savings",
        description = "Show how many nodes each pool needs at the week's peak, and who wastes most. It only reads.",
        sortOptions = false)
final class SavingsCommand implements Callable<Integer> {
    enum Format {
        JSON,
        YAML,
        CSV
    }

    @Option(
            names = "--pool-label",
            paramLabel = "KEY",
            description = "The node label that names a pool (the usual node-group labels).")
    @Nullable
    String poolLabel;

    @Option(
            names = "--node-hourly-price",
            paramLabel = "[NAME=]PRICE",
            description = "What a node costs, or one of that pool or instance type. Repeatable.")
    List<String> prices = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "json|yaml|csv",
            description = "Print the result as JSON, YAML or CSV.")
    @Nullable
    Format format;

    @Option(names = "--html", paramLabel = "FILE", description = "Also write the report as one page.")
    @Nullable
    Path html;

    @Option(
            names = "--patches",
            paramLabel = "DIR",
            description = "Write the sizes as kustomize patches into a new or empty folder.")
    @Nullable
    Path patches;

    @Option(
            names = "--save-trace",
            paramLabel = "FILE",
            description = "Write the use as a trace for replay, gzipped if FILE ends in .gz.")
    @Nullable
    Path trace;

    @Mixin
    PrometheusOptions prometheus = new PrometheusOptions();

    @Option(
            names = "--plimsoll-namespace",
            paramLabel = "NAME",
            description = "With no Prometheus, where Plimsoll keeps its history (${DEFAULT-VALUE}).")
    String plimsollNamespace = "plimsoll-system";

    @Mixin
    ConnectionOptions connection = new ConnectionOptions();

    @Override
    public Integer call() {
        NodePrices nodePrices = NodePrices.parse(prices);
        Optional<PrometheusServer> server = prometheus.server();
        require(!plimsollNamespace.isEmpty(), "--plimsoll-namespace must not be empty");
        try (Api api = connection.open();
                PrometheusClient client = PrometheusClient.open()) {
            checkOutputs();
            CadvisorReader reader = server.map(found -> new CadvisorReader(client, found, prometheus.labels))
                    .orElse(null);
            Savings savings = new Savings(
                    api,
                    new Savings.Inputs(reader, plimsollNamespace, poolLabel, nodePrices),
                    Instant.now(),
                    SavingsCommand::tell);
            SavingsReport report = savings.report();
            print(report);
            if (html != null) {
                Files.writeString(html, SavingsPage.of(report));
                tell("wrote " + html);
            }
            if (trace != null) {
                needs(report.historyHours() > 0, "--save-trace: there is no history to save");
                writeTrace(savings, trace);
            }
            if (patches != null) {
                needs(report.nodesNeeded() != null, "--patches: there is too little history to size anything");
                writePatches(savings.patches(), patches);
            }
            return ExitCodes.DONE;
        } catch (IOException e) {
            throw new BadInputException("cannot write " + e.getMessage(), e);
        }
    }

    /** Before the reading, which can take minutes. */
    private void checkOutputs() throws IOException {
        checkFile("--html", html);
        checkFile("--save-trace", trace);
        require(html == null || !html.equals(trace), "--html and --save-trace name the same file");
        if (patches != null && Files.exists(patches)) {
            require(Files.isDirectory(patches), "--patches: " + patches + " is not a folder");
            // Sizes that earlier patches have set need no new patch, so replacing those would undo them.
            try (Stream<Path> files = Files.list(patches)) {
                require(files.findAny().isEmpty(), "--patches: " + patches + " is not empty; name a new folder");
            }
        }
    }

    private static void checkFile(String flag, @Nullable Path file) {
        if (file != null) {
            require(!Files.isDirectory(file), flag + ": " + file + " is a folder");
            Path folder = file.toAbsolutePath().getParent();
            require(folder != null && Files.isDirectory(folder), flag + ": there is no folder " + folder);
            require(
                    Files.isWritable(Files.exists(file) || folder == null ? file : folder),
                    flag + ": you may not write " + file);
        }
    }

    private void print(SavingsReport report) {
        if (format == null) {
            OutputOptions.text(SavingsText.of(report));
        } else if (format == Format.CSV) {
            report.notes().forEach(note -> tell("note: " + note));
            OutputOptions.text(SavingsCsv.of(report));
        } else {
            OutputOptions output = new OutputOptions();
            output.format = format == Format.JSON ? OutputOptions.Format.JSON : OutputOptions.Format.YAML;
            output.print(report);
        }
    }

    private static void writeTrace(Savings savings, Path file) throws IOException {
        try (OutputStream bytes = Files.newOutputStream(file);
                Writer out = new BufferedWriter(new OutputStreamWriter(
                        file.toString().endsWith(".gz") ? new GZIPOutputStream(bytes) : bytes, UTF_8))) {
            savings.writeTrace(out);
        }
        tell("wrote " + file);
    }

    private static void writePatches(Map<String, String> files, Path folder) throws IOException {
        for (Map.Entry<String, String> file : files.entrySet()) {
            Path path = folder.resolve(file.getKey());
            Files.createDirectories(path.toAbsolutePath().getParent());
            Files.writeString(path, file.getValue());
        }
        tell(files.isEmpty() ? "no workload needs a patch" : "wrote " + files.size() + " files in " + folder);
    }

    private static void needs(boolean holds, String message) {
        if (!holds) {
            throw new IllegalStateException(message);
        }
    }

    private static void tell(String progress) {
        System.err.println(Printable.of(progress));
    }
}
