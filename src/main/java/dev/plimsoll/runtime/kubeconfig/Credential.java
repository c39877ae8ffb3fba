package dev.plimsoll.runtime.kubeconfig;

import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What proves who is calling, for now.
 *
 * @param authorization the header's value, or empty
 * @param renewAt when its source must be asked again
 */
record Credential(String authorization, @Nullable ClientCertificate certificate, Instant renewAt) {
    static final String BEARER = "Bearer ";
    static final Credential NONE = new Credential("", null, Instant.MAX);

    record ClientCertificate(List<X509Certificate> chain, PrivateKey key) {
        static ClientCertificate of(byte[] chainPem, String chainName, byte[] keyPem, String keyName) {
            List<X509Certificate> chain = Pem.certificates(chainPem, chainName);
            return new ClientCertificate(chain, Pem.key(keyPem, chain.get(0), keyName));
        }
    }

    @Override
    public String toString() {
        return "a credential";
    }
}
