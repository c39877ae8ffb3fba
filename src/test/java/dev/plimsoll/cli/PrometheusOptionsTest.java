package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.telemetry.prometheus.PrometheusServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PrometheusOptionsTest {
    private static final String URL = "--prometheus-url=https://prometheus.invalid";

    private static Optional<PrometheusServer> server(String... flags) {
        PrometheusOptions options = new PrometheusOptions();
        Parsers.of(options).parseArgs(flags);
        return options.server();
    }

    @Test
    void aSecretSavedOnWindowsIsTheSameSecret(@TempDir Path folder) throws IOException {
        String file = "--prometheus-token-file=" + Files.writeString(folder.resolve("token"), "\uFEFFsesame\r\n");
        assertThat(server(URL, file).orElseThrow().credentials().headers())
                .isEqualTo(Map.of("Authorization", "Bearer sesame"));
        assertThat(server(URL, file, "--prometheus-username=a")
                        .orElseThrow()
                        .credentials()
                        .headers())
                .isEqualTo(Map.of("Authorization", "Basic YTpzZXNhbWU="));
    }

    @Test
    void flagsThatWouldBeIgnoredOrBreakTheCallAreRefused() {
        assertThatThrownBy(() -> server("--prometheus-label=cluster=a")).hasMessageContaining("need --prometheus-url");
        assertThatThrownBy(() -> server(URL, "--prometheus-username=a")).hasMessageContaining("needs its password");
        assertThatThrownBy(() -> server(URL, "--prometheus-header=A=b\r\nC: d"))
                .hasMessageContaining("must be one line");
    }
}
