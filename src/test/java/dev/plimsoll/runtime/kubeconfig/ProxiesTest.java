package dev.plimsoll.runtime.kubeconfig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.model.text.Json;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProxiesTest {
    private static final KubeconfigEntry NO_PROXY_URL = new KubeconfigEntry("", Json.object(), Path.of(""));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        https://api.example.com      | ''                   | true
        http://api.example.com       | ''                   | false
        https://localhost:6443       | ''                   | false
        https://[::1]:6443           | ''                   | false
        https://api.example.com      | *                    | false
        https://api.example.com      | a_b, Example.com     | false
        https://api.example.com      | *.example.com        | false
        https://example.com          | .example.com         | true
        https://notexample.com       | example.com          | true
        https://api.example.com      | example.com:443      | false
        https://api.example.com:6443 | example.com:443      | true
        https://192.0.2.7            | 192.0.2.0/24         | false
        https://198.51.100.7         | 192.0.2.0/24, x/y    | true
        """)
    void theEnvironmentIsReadAsGoReadsIt(URI server, String noProxy, boolean proxied) {
        assertThat(Proxies.to(server, NO_PROXY_URL, Map.of("https_proxy", "proxy.example:3128", "NO_PROXY", noProxy))
                        .isPresent())
                .isEqualTo(proxied);
    }

    @Test
    void aProxyThatCannotBeHonouredIsRefusedByNameWithoutItsPassword() {
        KubeconfigEntry cluster = new KubeconfigEntry(
                "", Json.object().put("proxy-url", "https://pat:secret@proxy.example"), Path.of(""));

        assertThatThrownBy(() -> Proxies.to(URI.create("https://localhost"), cluster, Map.of()))
                .hasMessage("proxy-url: only http:// and socks5:// proxies are supported");
    }
}
