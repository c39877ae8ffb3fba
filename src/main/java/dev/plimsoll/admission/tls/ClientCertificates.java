package dev.plimsoll.admission.tls;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import dev.plimsoll.admission.AdmissionOptions;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.http.Replies;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Holds callers to {@code --client-ca}, on the routes that ask. Other routes share the port and need no certificate.
 */
@Singleton
public final class ClientCertificates {
    private static final String VERIFIED = "plimsoll.verified";

    /** A handshake names its key exchange here, which matters only for a server's certificate. */
    private static final String ANY_KEY_EXCHANGE = "UNKNOWN";

    private final AdmissionOptions options;
    private volatile @Nullable Authorities authorities;

    private record Authorities(List<X509Certificate> certificates, X509TrustManager trust) {}

    /** Kept with a TLS session, so that its requests do not each pay for a chain validation. */
    private record Verified(Authorities by, Instant until) {}

    ClientCertificates(AdmissionOptions options) {
        this.options = options;
        reload();
    }

    /** Whether {@code --client-ca} is set, so that whoever is admitted has shown a certificate. */
    public boolean required() {
        return authorities != null;
    }

    /** Whether the request may go on. If not, it has been answered with 403. Never blocks. */
    public boolean admit(RoutingContext context) {
        Authorities trusted = authorities;
        if (trusted == null) {
            return true;
        }
        SSLSession session = context.request().sslSession();
        Optional<String> refusal = session == null
                ? Optional.of("this route needs HTTPS and a client certificate (--client-ca)")
                : verify(session, trusted);
        refusal.ifPresent(why -> Replies.error(context, 403, why));
        return refusal.isEmpty();
    }

    /**
     * Not left to the handshake, because a connection can outlive both its certificate and the authority's place here.
     */
    private static Optional<String> verify(SSLSession session, Authorities trusted) {
        if (session.getValue(VERIFIED) instanceof Verified before
                && before.by().equals(trusted)
                && Instant.now().isBefore(before.until())) {
            return Optional.empty();
        }
        try {
            Certificate[] sent = session.getPeerCertificates();
            X509Certificate[] chain = Arrays.copyOf(sent, sent.length, X509Certificate[].class);
            trusted.trust().checkClientTrusted(chain, ANY_KEY_EXCHANGE);
            session.putValue(
                    VERIFIED, new Verified(trusted, chain[0].getNotAfter().toInstant()));
            return Optional.empty();
        } catch (SSLPeerUnverifiedException none) {
            return Optional.of("this route needs a client certificate from the authority in --client-ca");
        } catch (CertificateException e) {
            return Optional.of("the client certificate is not valid under --client-ca: "
                    + Throwables.getRootCause(e).getMessage());
        }
    }

    /** Throws a {@link BadInputException}, and keeps what it had, if the file cannot be used. */
    void reload() {
        List<X509Certificate> found = options.clientAuthorities();
        Authorities before = authorities;
        if (!found.isEmpty() && (before == null || !before.certificates().equals(found))) {
            authorities = new Authorities(found, trustManager(found));
        }
    }

    /** The JDK's chain validation, for those authorities. */
    public static X509TrustManager trustManager(List<X509Certificate> authorities) {
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (X509Certificate authority : authorities) {
                store.setCertificateEntry("authority-" + store.size(), authority);
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    /** For handshakes; it follows each reload. Empty when clients need no certificate. */
    Optional<X509TrustManager> trustManager() {
        if (authorities == null) {
            return Optional.empty();
        }
        return Optional.of(new X509TrustManager() {
            @Override
            public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
                requireNonNull(authorities).trust().checkClientTrusted(chain, authType);
            }

            @Override
            public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
                throw new CertificateException("--client-ca vouches only for clients");
            }

            @Override
            public X509Certificate[] getAcceptedIssuers() {
                return requireNonNull(authorities).trust().getAcceptedIssuers();
            }
        });
    }
}
