package dev.plimsoll.admission.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kubeconfig.Pem;
import dev.plimsoll.runtime.write.Plan;
import dev.plimsoll.runtime.write.Precondition;
import dev.plimsoll.runtime.write.Step;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The Secret that replicas share, laid out as {@code kubernetes.io/tls}. Plimsoll renews it only while it holds the
 * very certificate that Plimsoll put there; once a user or cert-manager has written another, it is only read.
 *
 * @param hosts what a certificate of Plimsoll's must name
 */
public record CertificateSecret(ObjectRef ref, List<String> hosts, Duration lifetime) {
    public static final String LABEL = "plimsoll.dev/certificate";
    private static final String ISSUED = "plimsoll.dev/issued-certificate-sha256";
    private static final String CERTIFICATE = "tls.crt";
    private static final String KEY = "tls.key";
    private static final String AUTHORITIES = "ca.crt";
    private static final String AUTHORITY_KEY = "ca.key";
    private static final int LIFETIMES_OF_AN_AUTHORITY = 10;
    private static final int LIFETIMES_LEFT_AT_SUCCESSION = 3;

    public static boolean issuedByPlimsoll(JsonNode secret) {
        return secret.at("/metadata/annotations").path(ISSUED).asText().equals(digest(field(secret, CERTIFICATE)));
    }

    /** Throws a {@link BadInputException} that names the key at fault. */
    public TlsIdentity identity(JsonNode secret) {
        List<X509Certificate> chain = Pem.certificates(field(secret, CERTIFICATE), source(CERTIFICATE));
        byte[] authorities = field(secret, AUTHORITIES);
        return TlsIdentity.of(
                chain,
                Pem.key(field(secret, KEY), chain.get(0), source(KEY)),
                authorities.length == 0 ? List.of() : Pem.certificates(authorities, source(AUTHORITIES)));
    }

    /** Of replicas that race, one write wins and the others conflict, and then read the winner's. */
    Plan plan(Optional<ObjectNode> stored, Instant now) {
        if (stored.isEmpty()) {
            ObjectNode body = ref.skeleton().put("type", "kubernetes.io/tls");
            return Plan.of(new Step.Create(ref, fillAfresh(body, now), "make a serving certificate"));
        }
        ObjectNode secret = stored.get();
        boolean placeholder = secret.path("data")
                .valueStream()
                .allMatch(value -> value.asText().isEmpty());
        if (placeholder) {
            return patch(secret, fillAfresh(Json.object(), now), "make a serving certificate");
        }
        if (!issuedByPlimsoll(secret)) {
            return Plan.EMPTY;
        }
        try {
            return renewal(secret, identity(secret), now);
        } catch (BadInputException | CertificateParsingException damaged) {
            return patch(secret, fillAfresh(Json.object(), now), "replace a damaged certificate");
        }
    }

    /**
     * A successor to the authority is published one renewal before it first signs, so that callers trust it by then.
     * {@code ca.key} is always that of the last authority in {@code ca.crt}.
     */
    private Plan renewal(ObjectNode secret, TlsIdentity present, Instant now) throws CertificateParsingException {
        Set<String> named = new LinkedHashSet<>();
        present.certificate().getSubjectAlternativeNames().forEach(name -> named.add(String.valueOf(name.get(1))));
        // Names are only added, so that replicas with different flags do not undo each other's work.
        boolean unnamed = named.addAll(hosts);
        if (!unnamed && now.isBefore(renewalTime(present))) {
            return Plan.EMPTY;
        }
        X509Certificate newest = requireNonNull(Iterables.getLast(present.authorities()));
        CertificateAuthority signer = outlasts(newest, now, 1)
                ? new CertificateAuthority(newest, Pem.key(field(secret, AUTHORITY_KEY), newest, source(AUTHORITY_KEY)))
                : newAuthority(now);
        CertificateAuthority nextSigner =
                outlasts(signer.certificate(), now, LIFETIMES_LEFT_AT_SUCCESSION) ? signer : newAuthority(now);
        List<X509Certificate> trusted = Stream.concat(
                        present.authorities().stream().filter(authority -> outlasts(authority, now, 0)),
                        Stream.of(signer.certificate(), nextSigner.certificate()))
                .distinct()
                .toList();
        return patch(
                secret,
                fill(Json.object(), signer.issue("plimsoll", List.copyOf(named), now, lifetime), trusted, nextSigner),
                unnamed ? "add a host name to the certificate" : "renew the certificate");
    }

    private static Instant renewalTime(TlsIdentity identity) {
        Instant issued = identity.certificate().getNotBefore().toInstant().plus(CertificateAuthority.BACKDATED);
        return identity.expires()
                .minus(Duration.between(issued, identity.expires()).dividedBy(3));
    }

    private boolean outlasts(X509Certificate authority, Instant now, int lifetimes) {
        return authority.getNotAfter().toInstant().isAfter(now.plus(lifetime.multipliedBy(lifetimes)));
    }

    private CertificateAuthority newAuthority(Instant now) {
        return CertificateAuthority.create(
                "plimsoll-ca-" + now.getEpochSecond(), now, lifetime.multipliedBy(LIFETIMES_OF_AN_AUTHORITY));
    }

    private ObjectNode fillAfresh(ObjectNode body, Instant now) {
        CertificateAuthority authority = newAuthority(now);
        TlsIdentity identity = authority.issue("plimsoll", hosts, now, lifetime);
        return fill(body, identity, identity.authorities(), authority);
    }

    private static ObjectNode fill(
            ObjectNode body, TlsIdentity identity, List<X509Certificate> trusted, CertificateAuthority nextSigner) {
        body.withObject("/metadata/labels").put(LABEL, "true");
        body.withObject("/metadata/annotations")
                .put(ISSUED, digest(identity.certificatePem().getBytes(UTF_8)));
        Map.of(
                        CERTIFICATE, identity.certificatePem(),
                        KEY, identity.keyPem(),
                        AUTHORITIES, Pem.write(trusted),
                        AUTHORITY_KEY, nextSigner.keyPem())
                .forEach((name, pem) -> body.withObjectProperty("data")
                        .put(name, Base64.getEncoder().encodeToString(pem.getBytes(UTF_8))));
        return body;
    }

    private Plan patch(ObjectNode secret, ObjectNode changes, String reason) {
        return Plan.of(new Step.Patch(ref, "", Precondition.of(secret), changes, reason));
    }

    private String source(String key) {
        return ref + ", " + key;
    }

    private static byte[] field(JsonNode secret, String key) {
        return Base64.getDecoder().decode(secret.path("data").path(key).asText(""));
    }

    private static String digest(byte[] content) {
        return Hashing.sha256().hashBytes(content).toString();
    }
}
