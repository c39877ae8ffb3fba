package dev.plimsoll.runtime.kubeconfig;

import com.google.common.io.CharStreams;
import dev.plimsoll.model.text.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemWriter;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Certificates and keys as PEM text. Each failure to read is a {@link BadInputException} that names the source. */
public final class Pem {
    private Pem() {}

    /** One or more. */
    public static List<X509Certificate> certificates(byte[] pem, String source) {
        List<X509Certificate> certificates = new ArrayList<>();
        try {
            for (Object block : blocks(pem, source)) {
                if (block instanceof X509CertificateHolder holder) {
                    certificates.add(new JcaX509CertificateConverter().getCertificate(holder));
                }
            }
        } catch (CertificateException e) {
            throw new BadInputException(source + ": a certificate is damaged: " + e.getMessage(), e);
        }
        if (certificates.isEmpty()) {
            throw new BadInputException(source + ": holds no BEGIN CERTIFICATE block; it must be PEM");
        }
        return List.copyOf(certificates);
    }

    /** The key of that certificate, from PKCS#8, PKCS#1 or SEC 1. */
    public static PrivateKey key(byte[] pem, X509Certificate certificate, String source) {
        PrivateKeyInfo info = keyInfo(pem, source);
        try {
            PrivateKey key = KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(info.getEncoded()));
            if (pair(key, certificate.getPublicKey())) {
                return key;
            }
        } catch (GeneralSecurityException | IOException e) {
            throw new BadInputException(source + ": is not the certificate's key: " + e.getMessage(), e);
        }
        throw new BadInputException(source + ": is not the certificate's key");
    }

    private static PrivateKeyInfo keyInfo(byte[] pem, String source) {
        for (Object block : blocks(pem, source)) {
            if (block instanceof PEMKeyPair pair) {
                return pair.getPrivateKeyInfo();
            }
            if (block instanceof PrivateKeyInfo info) {
                return info;
            }
            if (block instanceof PEMEncryptedKeyPair || block instanceof PKCS8EncryptedPrivateKeyInfo) {
                throw new BadInputException(source + ": the key is encrypted; give it without a passphrase");
            }
        }
        throw new BadInputException(source + ": holds no PRIVATE KEY block; it must be PEM");
    }

    private static boolean pair(PrivateKey key, PublicKey certified) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        // JDK 17 verifies no Ed25519 signature of an empty message.
        signature.initSign(key);
        signature.update(certified.getEncoded());
        byte[] signed = signature.sign();
        signature.initVerify(certified);
        signature.update(certified.getEncoded());
        return signature.verify(signed);
    }

    private static List<Object> blocks(byte[] pem, String source) {
        List<Object> blocks = new ArrayList<>();
        try (PEMParser parser = new PEMParser(new StringReader(text(pem)))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                blocks.add(block);
            }
        } catch (CharacterCodingException e) {
            throw new BadInputException(source + ": is not text; it must be PEM, not DER or PKCS#12", e);
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            throw new BadInputException(source + ": is not valid PEM: " + e.getMessage(), e);
        }
        return blocks;
    }

    /** The parser skips a block that does not start a line, as when files with no last newline were joined with cat. */
    private static String text(byte[] pem) throws IOException {
        return CharStreams.toString(new UnicodeReader(new ByteArrayInputStream(pem)))
                .replace("-----BEGIN ", "\n-----BEGIN ");
    }

    public static String write(Collection<X509Certificate> certificates) {
        return certificates.stream().map(Pem::write).collect(Collectors.joining());
    }

    public static String write(X509Certificate certificate) {
        try {
            return block("CERTIFICATE", certificate.getEncoded());
        } catch (CertificateException e) {
            throw new IllegalStateException(e);
        }
    }

    public static String write(Key key) {
        return block(key instanceof PrivateKey ? "PRIVATE KEY" : "PUBLIC KEY", key.getEncoded());
    }

    private static String block(String type, byte[] content) {
        StringWriter text = new StringWriter();
        try (PemWriter writer = new PemWriter(text)) {
            writer.writeObject(new PemObject(type, content));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }
}
