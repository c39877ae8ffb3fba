package dev.plimsoll.sandbox.controlplane;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpServer;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProgramsTest {
    private static final String KUBECTL = "/kubernetes/" + Releases.KUBERNETES + "/bin/linux/arm64/kubectl";
    private static final String SCRIPT = "#!/bin/sh\necho it runs\n";

    @TempDir
    Path folder;

    private final Map<String, byte[]> published = new ConcurrentHashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final List<String> progress = new ArrayList<>();
    private HttpServer server;
    private Path onPath;

    @BeforeEach
    void serveFiles() throws IOException {
        onPath = Files.createDirectory(folder.resolve("path"));
        server = HttpServer.create(Ports.address(0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI().getPath());
            byte[] body = published.get(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(body == null ? 404 : 200, 0);
            exchange.getResponseBody().write(requireNonNullElse(body, new byte[0]));
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stopServing() {
        server.stop(0);
    }

    @Test
    void thePathComesFirst() throws IOException {
        Path installed = executable(onPath.resolve("kubectl"), SCRIPT);
        executable(onPath.resolve("micromamba"), "#!/bin/sh\nexit 1\n");

        assertThat(programs().get(Program.KUBECTL)).isEqualTo(installed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"micromamba", "mamba", "conda"})
    void aCondaClientInstallsFromCondaForgeAloneAndOnlyOnce(String client) throws IOException {
        executable(onPath.resolve(client), """
                #!/bin/sh
                echo "$@" >> "$0.calls"
                mkdir -p "$4/bin"
                for name in kube-apiserver kube-scheduler; do cp "$0" "$4/bin/$name"; done
                """);

        assertThat(programs().get(Program.API_SERVER)).isExecutable().startsWith(folder.resolve("cache"));
        assertThat(programs().get(Program.SCHEDULER)).isExecutable();

        assertThat(Files.readAllLines(onPath.resolve(client + ".calls")))
                .singleElement()
                .asString()
                .endsWith("--override-channels --channel conda-forge kubernetes-server=1.34");
        assertThat(requests).isEmpty();
    }

    @Test
    void aFailedCondaInstallationIsQuotedAndLeavesNothing() throws IOException {
        executable(
                onPath.resolve("conda"),
                "#!/bin/sh\nmkdir -p \"$4/bin\"; cp \"$0\" \"$4/bin/etcd\"; echo disk full; exit 3\n");

        assertThatThrownBy(() -> programs().get(Program.ETCD)).hasMessage("conda ended with code 3:\ndisk full");
        assertThat(cachedFiles()).isEmpty();
    }

    @Test
    void withNoCondaClientTheReleaseIsDownloadedOnce() {
        published.put(KUBECTL, SCRIPT.getBytes(UTF_8));
        published.put(KUBECTL + ".sha256", (sha256(SCRIPT.getBytes(UTF_8)) + "\n").getBytes(UTF_8));

        Path kubectl = programs().get(Program.KUBECTL);

        assertThat(Cli.program(kubectl).run().ok().stdout()).isEqualTo("it runs\n");
        assertThat(programs().get(Program.KUBECTL)).isEqualTo(kubectl);
        assertThat(requests).containsExactly(KUBECTL + ".sha256", KUBECTL);
        assertThat(progress).containsExactly("Downloading " + url() + KUBECTL, "  0 MiB");
    }

    @Test
    void aDownloadThatDoesNotMatchItsChecksumIsNotKept() throws IOException {
        published.put(KUBECTL, "#!/bin/sh\necho it".getBytes(UTF_8));
        published.put(KUBECTL + ".sha256", sha256(SCRIPT.getBytes(UTF_8)).getBytes(UTF_8));

        assertThatThrownBy(() -> programs().get(Program.KUBECTL))
                .hasMessageContaining(KUBECTL + " does not match its published checksum");
        assertThat(cachedFiles()).isEmpty();
    }

    @Test
    void aMissingChecksumStopsTheDownload() {
        published.put(KUBECTL, SCRIPT.getBytes(UTF_8));

        assertThatThrownBy(() -> programs().get(Program.KUBECTL))
                .hasMessageContaining(KUBECTL + ".sha256 was not found");
    }

    @Test
    void etcdIsUnpackedFromItsArchive() throws IOException {
        String name = "etcd-" + Releases.ETCD + "-linux-arm64";
        executable(Files.createDirectory(folder.resolve(name)).resolve("etcd"), SCRIPT);
        Cli.program(Path.of("tar"), "-czf", "archive", name).in(folder).run().ok();
        byte[] archive = Files.readAllBytes(folder.resolve("archive"));
        String release = "/etcd/" + Releases.ETCD + "/";
        published.put(release + name + ".tar.gz", archive);
        published.put(
                release + "SHA256SUMS",
                ("0".repeat(64) + "  etcd-" + Releases.ETCD + "-linux-amd64.tar.gz\n" + sha256(archive) + "  " + name
                                + ".tar.gz\n")
                        .getBytes(UTF_8));

        assertThat(Cli.program(programs().get(Program.ETCD)).run().ok().stdout())
                .isEqualTo("it runs\n");
    }

    @Test
    void aPlatformWithNoReleaseIsToldWhatToDo() {
        assertThatThrownBy(() -> programs("mac os x/arm64").get(Program.API_SERVER))
                .hasMessageContaining("put it on PATH, or install micromamba");
    }

    private Programs programs() {
        return programs("linux/arm64");
    }

    private Programs programs(String platform) {
        Releases releases = new Releases(url() + "/kubernetes", url() + "/etcd", platform, progress::add);
        return new Programs(List.of(onPath), folder.resolve("cache"), releases, progress::add);
    }

    private String url() {
        return "http://" + Ports.LOOPBACK + ":" + server.getAddress().getPort();
    }

    private List<Path> cachedFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder.resolve("cache"))) {
            return files.filter(Files::isRegularFile).toList();
        }
    }

    private static Path executable(Path file, String script) throws IOException {
        assertThat(Files.writeString(file, script).toFile().setExecutable(true)).isTrue();
        return file;
    }

    private static String sha256(byte[] bytes) {
        return Hashing.sha256().hashBytes(bytes).toString();
    }
}
