package dev.plimsoll.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.inject.Singleton;
import java.security.MessageDigest;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a caller is the API server, which presents no credentials: the registered paths end in a secret. Its only
 * store is the webhook configuration itself, so all replicas accept exactly what the API server was told to send.
 */
@Singleton
final class PathSecrets {
    private static final Pattern FORM = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
    private static final Pattern IN_A_PATH = Pattern.compile("(" + Endpoint.ROUTES + "[a-z0-9-]+/)" + FORM.pattern());

    private final Map<WebhookConfiguration, String> registered = new ConcurrentHashMap<>();

    /** 122 bits from a SecureRandom, in a form that a Service's path may hold. */
    static String generate() {
        return UUID.randomUUID().toString();
    }

    static Optional<String> in(JsonNode configuration) {
        return WebhookConfiguration.entry(configuration, PathProbe.ROUTE)
                .map(probe -> probe.at("/clientConfig/url")
                        .asText(probe.at("/clientConfig/service/path").asText()))
                .map(path -> path.substring(path.lastIndexOf('/') + 1))
                .filter(FORM.asMatchPredicate());
    }

    /** For a refusal that may quote the configuration, on its way into a status that tenants read. */
    static String redact(String text) {
        return IN_A_PATH.matcher(text).replaceAll("$1...");
    }

    void follow(WebhookConfiguration configuration, @Nullable JsonNode stored) {
        Optional.ofNullable(stored)
                .flatMap(PathSecrets::in)
                .ifPresentOrElse(
                        secret -> registered.put(configuration, secret), () -> registered.remove(configuration));
    }

    boolean accepts(String given) {
        return registered.values().stream()
                .anyMatch(secret -> MessageDigest.isEqual(secret.getBytes(UTF_8), given.getBytes(UTF_8)));
    }
}
