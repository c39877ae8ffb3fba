package dev.plimsoll.admission;

import static dev.plimsoll.model.text.BadInputException.require;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.admission.tls.TlsIdentity;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.config.ByteSizeConverter;
import dev.plimsoll.runtime.kubeconfig.Pem;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code serve} for the HTTPS port and the webhooks. */
public final class AdmissionOptions {
    private static final String DEFAULT_SECRET = "plimsoll-tls";
    private static final Duration SHORTEST_LIFETIME = Duration.ofSeconds(5);

    @Option(
            names = "--tls-cert",
            paramLabel = "FILE",
            description = "Serve this PEM certificate chain, not the Secret's. Reloaded when it changes.")
    private @Nullable Path certificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "The PEM key of --tls-cert.")
    private @Nullable Path key;

    @Option(
            names = "--tls-ca",
            paramLabel = "FILE",
            description = "The authority that the API server should trust for --tls-cert (the end of its chain).")
    private @Nullable Path authority;

    @Option(
            names = "--tls-secret",
            paramLabel = "NAME",
            description = "The Secret with the serving certificate, made if absent (" + DEFAULT_SECRET
                    + ", when a feature has a webhook).")
    private @Nullable String secret;

    @Option(
            names = "--cert-lifetime",
            paramLabel = "DURATION",
            description = "How long Plimsoll's own certificates last (8760h). They are renewed after two thirds of it.")
    private Duration lifetime = Duration.ofDays(365);

    @Option(
            names = "--client-ca",
            paramLabel = "FILE",
            description = "Make /scheduler/* need HTTPS and a client certificate from this PEM authority. Reloaded.")
    private @Nullable Path clientAuthority;

    @Option(
            names = "--webhook-url",
            paramLabel = "URL",
            description = "Where the API server reaches the HTTPS port, when Plimsoll runs outside the cluster.")
    private @Nullable URI url;

    @Option(
            names = "--webhook-service",
            paramLabel = "NAME",
            description = "The Service whose port 443 leads to the HTTPS port (${DEFAULT-VALUE}).")
    private String service = "plimsoll";

    @Option(
            names = "--max-admission-body",
            paramLabel = "SIZE",
            converter = ByteSizeConverter.class,
            description = "The largest AdmissionReview (8Mi).")
    private int bodyLimit = 8 << 20;

    /** Throws a {@link BadInputException} that names a flag whose value or file cannot work. */
    public void validate(boolean httpsPort) {
        require((certificate == null) == (key == null), "--tls-cert and --tls-key must be given together");
        require(authority == null || certificate != null, "--tls-ca needs --tls-cert");
        require(secret == null || certificate == null, "give --tls-secret or --tls-cert, not both");
        require(lifetime.compareTo(SHORTEST_LIFETIME) >= 0, "--cert-lifetime must be at least 5s");
        require(clientAuthority == null || httpsPort, "--client-ca needs the HTTPS port, which is off");
        require(
                url == null
                        || ("https".equals(url.getScheme())
                                && url.getHost() != null
                                && url.getUserInfo() == null
                                && url.getQuery() == null
                                && url.getFragment() == null),
                "--webhook-url must look like https://host:8443, with no user, query or fragment");
        var unusedIdentity = identityInFiles();
        var unusedAuthorities = clientAuthorities();
    }

    /** Reads the files now. */
    public Optional<TlsIdentity> identityInFiles() {
        if (certificate == null || key == null) {
            return Optional.empty();
        }
        List<X509Certificate> chain = certificates("--tls-cert", certificate);
        return Optional.of(TlsIdentity.of(
                chain,
                Pem.key(read("--tls-key", key), chain.get(0), "--tls-key " + key),
                authority == null ? List.of() : certificates("--tls-ca", authority)));
    }

    /** Reads the file now. Empty when clients need no certificate. */
    public List<X509Certificate> clientAuthorities() {
        return clientAuthority == null ? List.of() : certificates("--client-ca", clientAuthority);
    }

    private static List<X509Certificate> certificates(String flag, Path file) {
        return Pem.certificates(read(flag, file), flag + " " + file);
    }

    private static byte[] read(String flag, Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new BadInputException(flag + ": cannot read " + e.getMessage(), e);
        }
    }

    /** Empty when the certificate comes from files, or when nothing calls for one that outlives the process. */
    public Optional<String> secretName(boolean webhooks) {
        return certificate != null || (secret == null && !webhooks)
                ? Optional.empty()
                : Optional.of(requireNonNullElse(secret, DEFAULT_SECRET));
    }

    public Endpoint endpoint(String namespace) {
        return new Endpoint(namespace, service, url);
    }

    public Duration lifetime() {
        return lifetime;
    }

    int bodyLimit() {
        return bodyLimit;
    }
}
