package dev.plimsoll.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Stopwatch;
import com.google.common.hash.Hashing;
import dev.plimsoll.admission.tls.CertificateAuthority;
import dev.plimsoll.admission.tls.TlsIdentity;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** The serving certificate changes under a stream of reviews, none of which may fail open. */
final class CertificateFaults {
    private static final ObjectRef SECRET = ResourceType.SECRET.named(TestCluster.NAMESPACE, "plimsoll-tls");
    private static final Duration YEAR = Duration.ofDays(365);

    private CertificateFaults() {}

    /** Puts in the certificate that Plimsoll would have issued 300 days ago, which is due for renewal. */
    static Duration age(Stage stage) throws GeneralSecurityException, IOException {
        ObjectNode secret = stage.cluster.get(SECRET);
        X509Certificate authority = certificate(secret, "ca.crt");
        PrivateKeyInfo key = (PrivateKeyInfo) new PEMParser(new StringReader(field(secret, "ca.key"))).readObject();
        TlsIdentity old = new CertificateAuthority(authority, new JcaPEMKeyConverter().getPrivateKey(key))
                .issue("plimsoll", List.of(Ports.LOOPBACK), Instant.now().minus(Duration.ofDays(300)), YEAR);
        X509Certificate last = certificate(secret, "tls.crt");
        stage.cluster.patch(SECRET, """
                metadata: {annotations: {plimsoll.dev/issued-certificate-sha256: "%s"}}
                data: {tls.crt: "%s", tls.key: "%s"}
                """.formatted(
                        Hashing.sha256().hashString(old.certificatePem(), UTF_8),
                        encode(old.certificatePem()),
                        encode(old.keyPem())));
        return awaitSuccessor(stage, last);
    }

    /** The manual's way to replace the keys, the authority's included. */
    static Duration delete(Stage stage) throws GeneralSecurityException {
        X509Certificate last = certificate(stage.cluster.get(SECRET), "tls.crt");
        stage.cluster.delete(SECRET);
        return awaitSuccessor(stage, last);
    }

    private static Duration awaitSuccessor(Stage stage, X509Certificate last) {
        Stopwatch clock = Stopwatch.createStarted();
        stage.world.stir();
        stage.within(Rules.CONVERGENCE, () -> {
            Instant expiry = certificate(stage.cluster.get(SECRET), "tls.crt")
                    .getNotAfter()
                    .toInstant();
            assertThat(expiry).isAfter(last.getNotAfter().toInstant());
            for (Replica replica : stage.pair.processes()) {
                assertThat(replica.metric("plimsoll_certificate_expiry_seconds"))
                        .as("the end of the certificate that replica %d presents", replica.pid())
                        .isEqualTo((double) expiry.getEpochSecond());
            }
        });
        // The API server checks a certificate only when it connects.
        stage.pair.reconnect();
        stage.converge();
        assertThat(clock.elapsed()).as("the time to converge").isLessThan(Rules.CONVERGENCE);
        return clock.elapsed();
    }

    private static X509Certificate certificate(JsonNode secret, String key) throws GeneralSecurityException {
        return (X509Certificate) CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(field(secret, key).getBytes(UTF_8)));
    }

    private static String field(JsonNode secret, String key) {
        return new String(
                Base64.getDecoder().decode(secret.path("data").path(key).asText()), UTF_8);
    }

    private static String encode(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
