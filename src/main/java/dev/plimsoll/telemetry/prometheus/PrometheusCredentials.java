package dev.plimsoll.telemetry.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Base64;
import java.util.Optional;

/**
 * How to reach a Prometheus, from a Secret's {@code token}, or {@code username} and {@code password}, and
 * {@code ca.crt}.
 */
record PrometheusCredentials(Optional<String> authorization, String caPem) {
    static final PrometheusCredentials NONE = new PrometheusCredentials(Optional.empty(), "");

    static PrometheusCredentials of(JsonNode secret) {
        String token = value(secret, "token");
        String username = value(secret, "username");
        String basic = Base64.getEncoder().encodeToString((username + ":" + value(secret, "password")).getBytes(UTF_8));
        Optional<String> authorization = !token.isEmpty()
                ? Optional.of("Bearer " + token.replaceAll("[\\s\\p{Cntrl}]", ""))
                : username.isEmpty() ? Optional.empty() : Optional.of("Basic " + basic);
        return new PrometheusCredentials(authorization, value(secret, "ca.crt"));
    }

    /** A value made from a file usually ends in a newline that is not part of it. */
    private static String value(JsonNode secret, String key) {
        return new String(
                        Base64.getDecoder().decode(secret.path("data").path(key).asText()), UTF_8)
                .replaceFirst("[\\r\\n]+\\z", "");
    }

    @Override
    public String toString() {
        return "PrometheusCredentials";
    }
}
