package dev.plimsoll.admission.tls;

import com.google.common.collect.Iterables;
import dev.plimsoll.runtime.kubeconfig.Pem;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManager;

/**
 * What one end of a TLS connection presents.
 *
 * @param chain its own certificate first
 * @param authorities what the other end must trust
 */
public record TlsIdentity(List<X509Certificate> chain, PrivateKey key, List<X509Certificate> authorities) {
    /** Without authorities, peers are asked to trust the end of the chain itself. */
    public static TlsIdentity of(List<X509Certificate> chain, PrivateKey key, List<X509Certificate> authorities) {
        return new TlsIdentity(chain, key, authorities.isEmpty() ? List.of(Iterables.getLast(chain)) : authorities);
    }

    public X509Certificate certificate() {
        return chain.get(0);
    }

    public Instant expires() {
        return certificate().getNotAfter().toInstant();
    }

    public String certificatePem() {
        return Pem.write(chain);
    }

    public String keyPem() {
        return Pem.write(key);
    }

    public KeyManager[] keyManagers() {
        return new KeyManager[] {new SwitchingKeyManager(() -> Optional.of(this))};
    }

    /** Whether the chain leads to one of these, whatever the date. */
    boolean vouchedForBy(List<X509Certificate> trusted) {
        return chain.stream()
                .anyMatch(link -> trusted.stream().anyMatch(anchor -> link.equals(anchor) || signed(link, anchor)));
    }

    private static boolean signed(X509Certificate certificate, X509Certificate by) {
        try {
            certificate.verify(by.getPublicKey());
            return true;
        } catch (GeneralSecurityException byAnother) {
            return false;
        }
    }

    @Override
    public String toString() {
        return certificate().getSubjectX500Principal().getName() + ", valid until " + expires();
    }
}
