package dev.plimsoll.admission;

import dev.plimsoll.admission.tls.ClientCertificates;
import dev.plimsoll.admission.tls.TlsIdentity;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.Admin;
import dev.plimsoll.testing.Eventually;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManager;

/** Calls a replica's HTTPS port, verifying its certificate. Connections are kept between calls. */
public final class HttpsCaller {
    private final HttpClient client;
    private final int port;

    /** Presents the identity, if any, when the server asks for one. */
    HttpsCaller(int port, List<X509Certificate> trusted, Optional<TlsIdentity> identity) {
        this.port = port;
        client = HttpClient.newBuilder()
                .sslContext(tls(trusted, identity))
                .version(HttpClient.Version.HTTP_1_1)
                .build();
    }

    /** Presents the identity and trusts its authorities. */
    public static SSLContext tls(TlsIdentity identity) {
        return tls(identity.authorities(), Optional.of(identity));
    }

    private static SSLContext tls(List<X509Certificate> trusted, Optional<TlsIdentity> identity) {
        try {
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(
                    identity.map(TlsIdentity::keyManagers).orElse(null),
                    new TrustManager[] {ClientCertificates.trustManager(trusted)},
                    null);
            return tls;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Trusts what the API server does. */
    public static HttpsCaller asApiServer(TestCluster cluster, Replica replica) {
        return new HttpsCaller(
                replica.httpsPort(),
                WebhookConfiguration.authorities(cluster.get(WebhookConfiguration.MUTATING.ref())),
                Optional.empty());
    }

    /** With its secret, as an administrator can read it. */
    public static String registeredPath(Admin cluster, String webhook) {
        return Stream.of(WebhookConfiguration.values())
                .flatMap(configuration -> cluster.api().find(configuration.ref()).stream())
                .flatMap(stored -> WebhookConfiguration.entry(stored, webhook).stream())
                .map(entry -> URI.create(entry.at("/clientConfig/url").asText()).getPath())
                .findFirst()
                .orElseThrow();
    }

    /** For calls that an HTTP client would not make. */
    public SocketFactory sockets() {
        return client.sslContext().getSocketFactory();
    }

    public CompletableFuture<HttpResponse<String>> postAsync(String path, String body) {
        return send(path, HttpRequest.newBuilder().POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    HttpResponse<String> post(String path, String body) {
        return postAsync(path, body).join();
    }

    HttpResponse<String> get(String path) {
        return send(path, HttpRequest.newBuilder()).join();
    }

    /** What the server presents on this caller's connection. */
    X509Certificate serverCertificate() throws SSLPeerUnverifiedException {
        return (X509Certificate)
                get("/q/health/live").sslSession().orElseThrow().getPeerCertificates()[0];
    }

    private CompletableFuture<HttpResponse<String>> send(String path, HttpRequest.Builder request) {
        request.uri(URI.create("https://" + Ports.LOOPBACK + ":" + port + path))
                .header("Content-Type", Api.JSON)
                .timeout(Eventually.LIMIT);
        return client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
