package dev.plimsoll.admission;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import dev.plimsoll.model.text.Json;
import java.net.URI;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where the API server finds Plimsoll: at the URL if there is one, else through the Service. */
public record Endpoint(
        String namespace, String service, @Nullable URI url) {
    static final String ROUTES = "/admission/";
    private static final int SERVICE_PORT = 443;

    /** What the serving certificate must name. */
    public List<String> hosts() {
        String inCluster = service + "." + namespace;
        Set<String> hosts = new LinkedHashSet<>(List.of(
                service, inCluster, inCluster + ".svc", inCluster + ".svc.cluster.local", "localhost", "127.0.0.1"));
        if (url != null) {
            String host = url.getHost();
            // In the form in which the JDK reads it back from a certificate.
            hosts.add(
                    InetAddresses.isUriInetAddress(host)
                            ? InetAddresses.forUriString(host).getHostAddress()
                            : host);
        }
        return List.copyOf(hosts);
    }

    ObjectNode clientConfig(String route, String authoritiesPem) {
        ObjectNode config =
                Json.object().put("caBundle", Base64.getEncoder().encodeToString(authoritiesPem.getBytes(UTF_8)));
        if (url != null) {
            return config.put("url", CharMatcher.is('/').trimTrailingFrom(url.toString()) + ROUTES + route);
        }
        config.putObject("service")
                .put("namespace", namespace)
                .put("name", service)
                .put("port", SERVICE_PORT)
                .put("path", ROUTES + route);
        return config;
    }

    @Override
    public String toString() {
        return url == null ? "port " + SERVICE_PORT + " of Service " + namespace + "/" + service : url.toString();
    }
}
