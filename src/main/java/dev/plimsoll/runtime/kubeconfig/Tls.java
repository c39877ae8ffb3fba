package dev.plimsoll.runtime.kubeconfig;

import dev.plimsoll.runtime.kubeconfig.Credential.ClientCertificate;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.handler.ssl.util.InsecureTrustManagerFactory;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.spi.tls.SslContextFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSessionContext;
import org.jspecify.annotations.Nullable;

/** Whom a kubeconfig's cluster is trusted by, and under which name. */
final class Tls {
    private final List<X509Certificate> authorities;
    private final boolean insecure;
    private final String serverName;

    Tls(KubeconfigEntry cluster) {
        authorities = cluster.fileOrData("certificate-authority")
                .map(pem -> Pem.certificates(pem, cluster.name("certificate-authority")))
                .orElse(List.of());
        insecure = cluster.flag("insecure-skip-tls-verify");
        cluster.require(
                !insecure || authorities.isEmpty(),
                "insecure-skip-tls-verify",
                "cannot be given beside a certificate authority");
        serverName = cluster.text("tls-server-name");
    }

    void configure(HttpClientOptions options, @Nullable ClientCertificate certificate) {
        SslContext context = context(certificate);
        options.setSsl(true).setVerifyHost(!insecure).setSslEngineOptions(new JdkSSLEngineOptions() {
            @Override
            public JdkSSLEngineOptions copy() {
                return this;
            }

            @Override
            public SslContextFactory sslContextFactory() {
                return () -> context;
            }
        });
    }

    private SslContext context(@Nullable ClientCertificate certificate) {
        SslContextBuilder builder = SslContextBuilder.forClient().sslProvider(SslProvider.JDK);
        if (insecure) {
            builder.trustManager(InsecureTrustManagerFactory.INSTANCE);
        } else if (!authorities.isEmpty()) {
            builder.trustManager(authorities);
        }
        if (certificate != null) {
            builder.keyManager(certificate.key(), certificate.chain());
        }
        try {
            return serverName.isEmpty() ? builder.build() : new ForServerName(builder.build(), serverName);
        } catch (SSLException e) {
            throw new IllegalStateException("cannot set up TLS: " + e.getMessage(), e);
        }
    }

    /** An engine sends the host that it was made for as SNI, and checks the certificate against it. */
    private static final class ForServerName extends SslContext {
        private final SslContext delegate;
        private final String name;

        ForServerName(SslContext delegate, String name) {
            this.delegate = delegate;
            this.name = name;
        }

        @Override
        public SSLEngine newEngine(ByteBufAllocator allocator, String host, int port) {
            return delegate.newEngine(allocator, name, port);
        }

        @Override
        public SSLEngine newEngine(ByteBufAllocator allocator) {
            return newEngine(allocator, name, -1);
        }

        @Override
        public boolean isClient() {
            return true;
        }

        @Override
        public List<String> cipherSuites() {
            return delegate.cipherSuites();
        }

        @Override
        @SuppressWarnings("deprecation") // Netty still requires it.
        public io.netty.handler.ssl.ApplicationProtocolNegotiator applicationProtocolNegotiator() {
            return delegate.applicationProtocolNegotiator();
        }

        @Override
        public SSLSessionContext sessionContext() {
            return delegate.sessionContext();
        }
    }
}
