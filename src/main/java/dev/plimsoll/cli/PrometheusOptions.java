package dev.plimsoll.cli;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HttpHeaders;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.telemetry.prometheus.PrometheusCredentials;
import dev.plimsoll.telemetry.prometheus.PrometheusServer;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags with which a command reaches a Prometheus. Secrets come from files, so that no process list shows them. */
final class PrometheusOptions {
    /** A bundle of all public authorities is a quarter of it. */
    private static final int LARGEST_FILE = 1 << 20;

    @Option(
            names = "--prometheus-url",
            paramLabel = "URL",
            description = "A Prometheus with cAdvisor's series, with its path prefix.")
    @Nullable
    String url;

    @Option(
            names = "--prometheus-label",
            paramLabel = "NAME=VALUE",
            description = "Picks this cluster's series, where it holds several. Repeatable.")
    Map<String, String> labels = new LinkedHashMap<>();

    @Option(
            names = "--prometheus-header",
            paramLabel = "NAME=VALUE",
            description = "A header, such as Mimir's X-Scope-OrgID. Repeatable.")
    Map<String, String> headers = new LinkedHashMap<>();

    @Option(
            names = "--prometheus-parameter",
            paramLabel = "NAME=VALUE",
            description = "A query parameter, such as Thanos's dedup. Repeatable.")
    Map<String, String> parameters = new LinkedHashMap<>();

    @Option(
            names = "--prometheus-token-file",
            paramLabel = "FILE",
            description = "A bearer token, or with a username its password.")
    @Nullable
    Path tokenFile;

    @Option(names = "--prometheus-username", paramLabel = "NAME", description = "For basic authentication.")
    @Nullable
    String username;

    @Option(names = "--prometheus-ca", paramLabel = "FILE", description = "The authority to trust, as PEM.")
    @Nullable
    Path authority;

    @Option(names = "--prometheus-cert", paramLabel = "FILE", description = "A client certificate, as PEM.")
    @Nullable
    Path certificate;

    @Option(names = "--prometheus-key", paramLabel = "FILE", description = "Its key, as PEM.")
    @Nullable
    Path key;

    Optional<PrometheusServer> server() {
        if (url == null) {
            require(
                    Stream.of(labels, headers, parameters).allMatch(Map::isEmpty)
                            && Stream.of(tokenFile, username, authority, certificate, key)
                                    .allMatch(Objects::isNull),
                    "the --prometheus-* flags need --prometheus-url");
            return Optional.empty();
        }
        require(
                username == null || tokenFile != null,
                "--prometheus-username needs its password in --prometheus-token-file");
        labels.keySet()
                .forEach(name -> require(
                        name.matches("[a-zA-Z_]\\w*"), "--prometheus-label: " + name + " is not a label's name"));
        String secret = read("--prometheus-token-file", tokenFile);
        require(tokenFile == null || !secret.isEmpty(), "--prometheus-token-file: " + tokenFile + " is empty");
        PrometheusCredentials credentials = new PrometheusCredentials(
                tokenFile == null
                        ? Map.of()
                        : Map.of(
                                HttpHeaders.AUTHORIZATION,
                                username == null
                                        ? PrometheusCredentials.bearer(secret)
                                        : PrometheusCredentials.basic(username, secret)),
                read("--prometheus-ca", authority),
                read("--prometheus-cert", certificate),
                read("--prometheus-key", key));
        try {
            return Optional.of(new PrometheusServer(url, headers, parameters, credentials));
        } catch (BadInputException e) {
            throw new BadInputException("Prometheus " + e.getMessage(), e);
        }
    }

    /** Without the byte order mark and the line ends that an editor adds. */
    private static String read(String flag, @Nullable Path file) {
        if (file == null) {
            return "";
        }
        try (InputStream in = new FileInputStream(file.toFile())) {
            byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
            require(bytes.length <= LARGEST_FILE, flag + ": " + file + " is larger than 1 MiB");
            return new String(bytes, UTF_8).replaceAll("\\A\\uFEFF|[\\r\\n]++\\z", "");
        } catch (IOException e) {
            throw new BadInputException(flag + ": cannot read " + e.getMessage(), e);
        }
    }
}
