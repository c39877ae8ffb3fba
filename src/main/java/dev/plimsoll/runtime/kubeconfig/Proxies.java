package dev.plimsoll.runtime.kubeconfig;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.plimsoll.model.text.BadInputException;
import io.fabric8.kubernetes.client.utils.IpAddressMatcher;
import io.vertx.core.net.ProxyOptions;
import io.vertx.core.net.ProxyType;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Picks the proxy for an API server: the cluster's {@code proxy-url}, else the environment's as Go reads it. */
final class Proxies {
    private Proxies() {}

    static Optional<ProxyOptions> to(URI server, KubeconfigEntry cluster, Map<String, String> environment) {
        if (cluster.has("proxy-url")) {
            return Optional.of(parse(cluster.text("proxy-url"), cluster.name("proxy-url")));
        }
        String variable = server.getScheme().toUpperCase(Locale.ROOT) + "_PROXY";
        String url = variable(environment, variable);
        return url.isEmpty() || exempt(server, variable(environment, "NO_PROXY"))
                ? Optional.empty()
                : Optional.of(parse(url.contains("://") ? url : "http://" + url, variable));
    }

    private static String variable(Map<String, String> environment, String name) {
        String upper = environment.getOrDefault(name, "");
        return upper.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : upper;
    }

    private static boolean exempt(URI server, String noProxy) {
        String host = HostAndPort.fromString(server.getHost()).getHost().toLowerCase(Locale.ROOT);
        int port = server.getPort() > 0 ? server.getPort() : server.getScheme().equals("https") ? 443 : 80;
        return host.equals("localhost")
                || (InetAddresses.isInetAddress(host)
                        && InetAddresses.forString(host).isLoopbackAddress())
                || Splitter.on(',')
                        .trimResults()
                        .omitEmptyStrings()
                        .splitToStream(noProxy.toLowerCase(Locale.ROOT))
                        .anyMatch(pattern -> matches(pattern, host, port));
    }

    private static boolean matches(String pattern, String host, int port) {
        try {
            if (pattern.contains("/")) {
                return InetAddresses.isInetAddress(host)
                        && InetAddresses.isInetAddress(pattern.substring(0, pattern.indexOf('/')))
                        && new IpAddressMatcher(pattern).matches(host);
            }
            HostAndPort wanted = HostAndPort.fromString(pattern);
            String domain = wanted.getHost().replaceFirst("^\\*\\.", ".");
            return pattern.equals("*")
                    || (wanted.getPortOrDefault(port) == port
                            && (host.equals(domain) || host.endsWith(domain.startsWith(".") ? domain : "." + domain)));
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }

    private static ProxyOptions parse(String url, String source) {
        URI proxy = Connection.url(url, source);
        boolean socks = proxy.getScheme().startsWith("socks5");
        if (!socks && !proxy.getScheme().equals("http")) {
            throw new BadInputException(source + ": only http:// and socks5:// proxies are supported");
        }
        ProxyOptions options = new ProxyOptions()
                .setType(socks ? ProxyType.SOCKS5 : ProxyType.HTTP)
                .setHost(proxy.getHost())
                .setPort(proxy.getPort() > 0 ? proxy.getPort() : socks ? 1080 : 80);
        if (proxy.getUserInfo() != null) {
            List<String> login = Splitter.on(':').limit(2).splitToList(proxy.getUserInfo());
            options.setUsername(login.get(0)).setPassword(Iterables.get(login, 1, ""));
        }
        return options;
    }
}
