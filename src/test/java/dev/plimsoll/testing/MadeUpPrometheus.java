package dev.plimsoll.testing;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.sandbox.Child;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.telemetry.prometheus.CadvisorReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A real Prometheus that holds made-up series of cAdvisor. Without promtool the test is skipped, saying so. */
public final class MadeUpPrometheus implements AutoCloseable {
    /** Use at a time, in cores or bytes. NaN leaves the sample out. */
    @FunctionalInterface
    public interface Use extends ToDoubleFunction<Instant> {}

    private record Series(String labels, Instant from, Instant to, Use cores, Use bytes) {}

    private final Path folder;
    private final Duration scrapeInterval;
    private final List<Series> series = new ArrayList<>();
    private final int port = Ports.reserve();
    private @Nullable Child server;

    /** A week at five minutes is 4,032 samples for each container, and loading a million takes a few seconds. */
    public MadeUpPrometheus(Path folder, Duration scrapeInterval) {
        this.folder = folder;
        this.scrapeInterval = scrapeInterval;
    }

    /** {@code moreLabels} are as {@code replica="b"}. A second call with other such labels makes a duplicate. */
    public MadeUpPrometheus container(
            String namespace,
            String pod,
            String container,
            Instant from,
            Instant to,
            Use cores,
            Use bytes,
            String... moreLabels) {
        String labels = Stream.concat(
                        Stream.of("namespace=\"%s\",pod=\"%s\",container=\"%s\"".formatted(namespace, pod, container)),
                        Stream.of(moreLabels))
                .collect(Collectors.joining(",", "{", "}"));
        series.add(new Series(labels, from, to, cores, bytes));
        return this;
    }

    /** Loads the series, and waits until the server answers. {@code flags} are the server's. */
    public MadeUpPrometheus start(String... flags) throws IOException {
        Path promtool = Installed.program("promtool");
        try (BufferedWriter out = Files.newBufferedWriter(folder.resolve("week.txt"))) {
            write(out, CadvisorReader.CPU_SERIES, true);
            write(out, CadvisorReader.MEMORY_SERIES, false);
            out.write("# EOF\n");
        }
        // It reads the whole file again for each block.
        Cli.program(
                        promtool,
                        "tsdb",
                        "create-blocks-from",
                        "--max-block-duration=500h",
                        "openmetrics",
                        "week.txt",
                        "data")
                .in(folder)
                .run()
                .ok();
        Files.writeString(folder.resolve("prometheus.yml"), "{}");
        Child started = Cli.program(
                        TestCluster.program("prometheus", "prometheus"),
                        Stream.concat(
                                        Stream.of(
                                                "--web.listen-address=127.0.0.1:" + port,
                                                "--storage.tsdb.retention.time=100y"),
                                        Stream.of(flags))
                                .toArray(String[]::new))
                .in(folder)
                .start();
        server = started;
        eventually(() -> assertThat(started.log()).contains("Server is ready to receive web requests"));
        return this;
    }

    private void write(BufferedWriter out, String name, boolean cpu) throws IOException {
        for (Series one : series) {
            double seconds = 0;
            for (Instant at = one.from; !at.isAfter(one.to); at = at.plus(scrapeInterval)) {
                double use = (cpu ? one.cores : one.bytes).applyAsDouble(at);
                if (!Double.isNaN(use)) {
                    out.write(name + one.labels + " " + (cpu ? seconds : use) + " " + at.getEpochSecond() + "\n");
                    seconds += use * scrapeInterval.toSeconds();
                }
            }
        }
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
    }
}
