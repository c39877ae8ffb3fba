package dev.plimsoll.telemetry.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.HttpHeaders;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;

/**
 * The secret part of a call to Prometheus. Absent texts are empty.
 *
 * @param headers with {@code Authorization}, if there is one
 */
public record PrometheusCredentials(Map<String, String> headers, String caPem, String certificatePem, String keyPem) {
    public static final PrometheusCredentials NONE = new PrometheusCredentials(Map.of(), "", "", "");
    private static final String HEADER_PREFIX = "header.";

    /** It is checked only when a {@link PrometheusServer} is made of it, so that the fault shows in a source's status. */
    static PrometheusCredentials of(JsonNode secret) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        secret.path("data").fieldNames().forEachRemaining(key -> {
            if (key.startsWith(HEADER_PREFIX)) {
                headers.put(key.substring(HEADER_PREFIX.length()), value(secret, key));
            }
        });
        String token = value(secret, "token");
        String username = value(secret, "username");
        if (!token.isEmpty()) {
            headers.put(HttpHeaders.AUTHORIZATION, bearer(token));
        } else if (!username.isEmpty()) {
            headers.put(HttpHeaders.AUTHORIZATION, basic(username, value(secret, "password")));
        }
        return new PrometheusCredentials(
                headers, value(secret, "ca.crt"), value(secret, "tls.crt"), value(secret, "tls.key"));
    }

    /** The value of {@code Authorization} for a token. */
    public static String bearer(String token) {
        return "Bearer " + token.replaceAll("[\\s\\p{Cntrl}\\uFEFF]", "");
    }

    public static String basic(String username, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8));
    }

    /** A value made from a file usually ends in a newline, and may start with a byte order mark. Neither is part of it. */
    private static String value(JsonNode secret, String key) {
        return new String(
                        Base64.getDecoder().decode(secret.path("data").path(key).asText()), UTF_8)
                .replaceAll("\\A\\uFEFF|[\\r\\n]+\\z", "");
    }

    @Override
    public String toString() {
        return "PrometheusCredentials";
    }
}
