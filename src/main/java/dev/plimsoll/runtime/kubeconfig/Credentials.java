package dev.plimsoll.runtime.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kubeconfig.Credential.ClientCertificate;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A kubeconfig user's credential, fetched again when it expires or the server rejects it. */
final class Credentials {
    /** The kubelet and cert-manager replace tokens and certificates on disk. */
    private static final Duration REREAD_FILES = Duration.ofMinutes(1);

    /** Many calls are rejected together, and must not each run a plugin. */
    private static final Duration BETWEEN_RENEWALS = Duration.ofSeconds(1);

    private final Supplier<Credential> source;
    private @Nullable Credential held;
    private Instant lastRejection = Instant.MIN;

    Credentials(Supplier<Credential> source) {
        this.source = source;
    }

    static Credentials of(KubeconfigEntry user, KubeconfigEntry cluster) {
        boolean basic = user.has("username") || user.has("password");
        boolean token = user.has("token") || user.has("tokenFile");
        user.require(!(basic && token), "username", "cannot be given beside a token");
        user.require(!(user.has("exec") && user.has("auth-provider")), "exec", "cannot be given beside auth-provider");
        Credentials fromFiles = new Credentials(() -> read(user));
        Credential given = fromFiles.current();
        if (!user.has("exec")) {
            return fromFiles;
        }
        ExecPlugin plugin = new ExecPlugin(user.part("exec"), cluster);
        return given.authorization().isEmpty() && given.certificate() == null
                ? new Credentials(plugin::run)
                : fromFiles;
    }

    synchronized Credential current() {
        if (held == null || !Instant.now().isBefore(held.renewAt())) {
            try {
                held = source.get();
            } catch (BadInputException fileIsBeingReplaced) {
                if (held == null) {
                    throw fileIsBeingReplaced;
                }
            }
        }
        return held;
    }

    /** After a 401. Returns whether there is now another credential to try. */
    synchronized boolean renew(Credential rejected) {
        Instant now = Instant.now();
        if (rejected.equals(held) && now.isAfter(lastRejection.plus(BETWEEN_RENEWALS))) {
            lastRejection = now;
            held = new Credential(rejected.authorization(), rejected.certificate(), Instant.MIN);
        }
        Credential next = current();
        return !next.authorization().equals(rejected.authorization())
                || !Objects.equals(next.certificate(), rejected.certificate());
    }

    private static Credential read(KubeconfigEntry user) {
        ClientCertificate certificate = user.fileOrData("client-certificate")
                .map(chain -> ClientCertificate.of(
                        chain,
                        user.name("client-certificate"),
                        user.fileOrData("client-key")
                                .orElseThrow(() -> user.problem("client-key", "is needed with a client certificate")),
                        user.name("client-key")))
                .orElse(null);
        return new Credential(authorization(user), certificate, Instant.now().plus(REREAD_FILES));
    }

    private static String authorization(KubeconfigEntry user) {
        if (user.has("tokenFile")) {
            try {
                String token = new String(user.file("tokenFile"), UTF_8).strip();
                user.require(!token.isEmpty(), "tokenFile", "the file is empty");
                return bearer(token, user, "tokenFile");
            } catch (BadInputException unreadable) {
                if (!user.has("token")) {
                    throw unreadable;
                }
            }
        }
        if (user.has("token")) {
            return bearer(user.text("token"), user, "token");
        }
        if (user.has("username")) {
            return HttpClientUtils.basicCredentials(user.text("username"), user.text("password"));
        }
        return user.has("auth-provider") ? idToken(user.part("auth-provider")) : "";
    }

    /** Refreshing can spend the refresh token, and Plimsoll does not rewrite a kubeconfig to store the next one. */
    private static String idToken(KubeconfigEntry provider) {
        provider.require(
                provider.text("name").equals("oidc"), "name", "only oidc is supported; use the provider's exec plugin");
        KubeconfigEntry config = provider.part("config");
        String token = config.text("id-token");
        config.require(
                expiry(token).isAfter(Instant.now()),
                "id-token",
                "is absent or has expired; run any kubectl command to refresh it, or use an exec plugin");
        return bearer(token, config, "id-token");
    }

    private static Instant expiry(String jwt) {
        try {
            byte[] claims =
                    Base64.getUrlDecoder().decode(Iterables.get(Splitter.on('.').split(jwt), 1, ""));
            return Instant.ofEpochSecond(
                    Json.MAPPER.readTree(claims).path("exp").asLong());
        } catch (IOException | IllegalArgumentException notAJwt) {
            return Instant.MIN;
        }
    }

    static String bearer(String token, KubeconfigEntry entry, String field) {
        // The HTTP client's own complaint would quote the token.
        entry.require(
                CharMatcher.inRange(' ', '~').matchesAllOf(token), field, "the token has a line break or is not ASCII");
        return Credential.BEARER + token;
    }
}
