package dev.plimsoll.runtime.kubeconfig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.net.PercentEscaper;
import dev.plimsoll.manifest.Bundled;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.kubeconfig.Credential.ClientCertificate;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import io.fabric8.kubernetes.client.vertx.VertxHttpClientFactory;
import io.vertx.core.net.ProxyOptions;
import io.vertx.ext.web.client.WebClientOptions;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One API server, reached as one user. fabric8 carries the calls, and has no say in who makes them. */
public final class Connection implements AutoCloseable {
    public static final String IMPERSONATE_USER = "Impersonate-User";

    private final URI server;
    private final String namespace;
    private final Tls tls;
    private final Optional<ProxyOptions> proxy;
    private final Credentials credentials;
    private final List<Map.Entry<String, String>> impersonation;

    private @Nullable KubernetesClient client;
    private @Nullable ClientCertificate clientsCertificate;

    Connection(KubeconfigEntry cluster, KubeconfigEntry user, String namespace, Map<String, String> environment) {
        this.namespace = namespace;
        server = server(cluster);
        tls = new Tls(cluster);
        proxy = Proxies.to(server, cluster, environment);
        impersonation = impersonation(user);
        // Like kubectl, send no credential in the clear: a plain URL is that of a proxy that adds its own.
        credentials = secure() ? Credentials.of(user, cluster) : new Credentials(() -> Credential.NONE);
    }

    private static URI server(KubeconfigEntry cluster) {
        String text = cluster.text("server").replaceFirst("/*([?#].*)?$", "");
        URI server = url(text.contains("://") ? text : "http://" + text, cluster.name("server"));
        cluster.require(server.getScheme().matches("https?"), "server", "must start with https:// or http://");
        cluster.require(server.getUserInfo() == null, "server", "cannot hold a user name; give it under users");
        return server;
    }

    static URI url(String text, String source) {
        try {
            int scheme = Math.max(0, text.indexOf(':'));
            URI url = new URI(text.substring(0, scheme).toLowerCase(Locale.ROOT) + text.substring(scheme));
            if (url.getScheme() != null && url.getHost() != null) {
                return url;
            }
        } catch (URISyntaxException quotesThePassword) {
            // Reported below.
        }
        throw new BadInputException(source + ": is not a URL with a host");
    }

    private static List<Map.Entry<String, String>> impersonation(KubeconfigEntry user) {
        for (String field : List.of("as-uid", "as-groups", "as-user-extra")) {
            user.require(user.has("as") || !user.has(field), field, "needs `as` beside it");
        }
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        if (user.has("as")) {
            headers.add(header(IMPERSONATE_USER, user.text("as"), user, "as"));
        }
        if (user.has("as-uid")) {
            headers.add(header("Impersonate-Uid", user.text("as-uid"), user, "as-uid"));
        }
        user.texts("as-groups").forEach(group -> headers.add(header("Impersonate-Group", group, user, "as-groups")));
        KubeconfigEntry extra = user.part("as-user-extra");
        extra.fields().fieldNames().forEachRemaining(key -> {
            String name = "Impersonate-Extra-" + new PercentEscaper("-_.", false).escape(key);
            extra.texts(key).forEach(value -> headers.add(header(name, value, extra, key)));
        });
        return List.copyOf(headers);
    }

    /** The API server reads a header as UTF-8, and Netty writes one byte for each character. */
    private static Map.Entry<String, String> header(String name, String value, KubeconfigEntry entry, String field) {
        entry.require(CharMatcher.javaIsoControl().matchesNoneOf(value), field, "holds a control character");
        return Map.entry(name, new String(value.getBytes(UTF_8), ISO_8859_1));
    }

    private boolean secure() {
        return server.getScheme().equals("https");
    }

    /** With no slash at its end. */
    public URI server() {
        return server;
    }

    /** The context's, else {@code default}. */
    public String namespace() {
        return namespace;
    }

    /** Whether the kubeconfig has {@code as}. */
    public boolean impersonates() {
        return !impersonation.isEmpty();
    }

    /** Absent under {@code as}, where the token belongs to another user than the one who acts. */
    public Optional<String> bearerToken() {
        return Optional.of(credentials.current().authorization())
                .filter(header -> header.startsWith(Credential.BEARER) && !impersonates())
                .map(header -> header.substring(Credential.BEARER.length()));
    }

    /** Makes a call, and once more if the server rejected a credential that has a successor. */
    public <T> T authenticated(Supplier<T> call, Predicate<T> unauthorized) {
        Credential used = credentials.current();
        T reply = call.get();
        return unauthorized.test(reply) && credentials.renew(used) ? call.get() : reply;
    }

    /** Ask for each call: open connections keep their certificate, so a renewed one needs a new client. */
    public synchronized KubernetesClient client() {
        ClientCertificate certificate = credentials.current().certificate();
        if (client == null || !Objects.equals(certificate, clientsCertificate)) {
            close();
            client = newClient(certificate);
            clientsCertificate = certificate;
        }
        return client;
    }

    private KubernetesClient newClient(@Nullable ClientCertificate certificate) {
        Config config = Config.empty();
        config.setMasterUrl(server + "/");
        config.setNamespace(namespace);
        config.setUserAgent("plimsoll/" + Bundled.version());
        // fabric8 would repeat a denied eviction, or a write whose sender has lost the lease meanwhile.
        config.setRequestRetryBackoffLimit(0);
        return new KubernetesClientBuilder()
                .withConfig(config)
                .withHttpClientFactory(new VertxHttpClientFactory() {
                    @Override
                    protected void additionalConfig(WebClientOptions options) {
                        tls.configure(options, certificate);
                        proxy.ifPresent(options::setProxyOptions);
                        options.setTcpKeepAlive(true);
                    }
                })
                .withHttpClientBuilderConsumer(
                        http -> http.addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, new Identify()))
                .build();
    }

    private final class Identify implements Interceptor {
        @Override
        public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            String authorization = credentials.current().authorization();
            if (!authorization.isEmpty()) {
                builder.setHeader("Authorization", authorization);
            }
            if (requireNonNullElse(request.header(IMPERSONATE_USER), "").isEmpty()) {
                impersonation.forEach(header -> builder.header(header.getKey(), header.getValue()));
            }
        }
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
        }
    }
}
