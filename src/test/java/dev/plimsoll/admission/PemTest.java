package dev.plimsoll.admission;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.admission.tls.CertificateAuthority;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.kubeconfig.Pem;
import java.io.IOException;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;

class PemTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final CertificateAuthority FIRST = CertificateAuthority.create("first", NOW, Duration.ofDays(1));
    private static final CertificateAuthority SECOND = CertificateAuthority.create("second", NOW, Duration.ofDays(1));

    @Test
    void readsAnRsaKeyAsPkcs1AndPkcs8() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(1024);
        KeyPair keys = generator.generateKeyPair();
        X500Name name = new X500Name("CN=rsa");
        X509Certificate certificate = new JcaX509CertificateConverter()
                .getCertificate(new JcaX509v3CertificateBuilder(
                                name, BigInteger.ONE, Date.from(NOW), Date.from(NOW), name, keys.getPublic())
                        .build(new JcaContentSignerBuilder("SHA256withRSA").build(keys.getPrivate())));
        byte[] pkcs1 = PrivateKeyInfo.getInstance(keys.getPrivate().getEncoded())
                .getPrivateKey()
                .getOctets();

        for (String pem : List.of(block("RSA PRIVATE KEY", pkcs1), Pem.write(keys.getPrivate()))) {
            assertThat(Pem.key(pem.getBytes(UTF_8), certificate, "key")).isEqualTo(keys.getPrivate());
        }
        assertThatThrownBy(() -> Pem.key(FIRST.keyPem().getBytes(UTF_8), certificate, "key"))
                .hasMessageStartingWith("key: is not the certificate's key");
    }

    @Test
    void readsAnEcKeyAsOpensslWritesIt() throws IOException {
        var curve = PrivateKeyInfo.getInstance(FIRST.key().getEncoded())
                .getPrivateKeyAlgorithm()
                .getParameters();
        BigInteger secret = ((java.security.interfaces.ECPrivateKey) FIRST.key()).getS();
        String pem = block("EC PARAMETERS", curve.toASN1Primitive().getEncoded())
                + block("EC PRIVATE KEY", new ECPrivateKey(256, secret, curve).getEncoded());

        assertThat(Pem.key(pem.getBytes(UTF_8), FIRST.certificate(), "key"))
                .extracting(key -> ((java.security.interfaces.ECPrivateKey) key).getS())
                .isEqualTo(secret);
    }

    @Test
    void readsBundlesAsEditorsAndCatLeaveThem() {
        String one = Pem.write(FIRST.certificate());
        String two = Pem.write(SECOND.certificate());
        for (byte[] file : List.of(
                (one + two).replace("\n", "\r\n").getBytes(UTF_8),
                (one + two).getBytes(UTF_16),
                ("\uFEFF" + one + "\uFEFF" + two).getBytes(UTF_8),
                (one.strip() + two.strip()).getBytes(UTF_8),
                ("subject=first\n\n" + one + FIRST.keyPem() + "# next\n" + two).getBytes(UTF_8))) {
            assertThat(Pem.certificates(file, "file")).containsExactly(FIRST.certificate(), SECOND.certificate());
        }
    }

    @Test
    void namesTheSourceAndTheCauseOfWhatItCannotUse() throws Exception {
        Map.of(
                        new byte[0],
                        "holds no BEGIN CERTIFICATE block",
                        FIRST.certificate().getEncoded(),
                        "not DER",
                        Pem.write(FIRST.certificate()).substring(0, 200).getBytes(UTF_8),
                        "is not valid PEM",
                        block("CERTIFICATE", new byte[] {1, 2, 3}).getBytes(UTF_8),
                        "is not valid PEM")
                .forEach((file, cause) -> assertThatThrownBy(() -> Pem.certificates(file, "a.crt"))
                        .isInstanceOf(BadInputException.class)
                        .hasMessageStartingWith("a.crt: ")
                        .hasMessageContaining(cause));
        String encrypted = block("RSA PRIVATE KEY", new byte[16])
                .replaceFirst(
                        "\n", "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00000000000000000000000000000000\n\n");
        Map.of(
                        SECOND.keyPem(),
                        "is not the certificate's key",
                        Pem.write(FIRST.certificate()),
                        "holds no PRIVATE KEY",
                        encrypted,
                        "passphrase")
                .forEach((file, cause) -> assertThatThrownBy(
                                () -> Pem.key(file.getBytes(UTF_8), FIRST.certificate(), "a.key"))
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining(cause));
    }

    private static String block(String type, byte[] content) {
        return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(type, Base64.getMimeEncoder().encodeToString(content));
    }
}
