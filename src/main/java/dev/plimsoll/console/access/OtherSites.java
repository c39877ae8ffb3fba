package dev.plimsoll.console.access;

import static java.util.Objects.requireNonNullElse;

import com.google.common.net.InetAddresses;
import dev.plimsoll.runtime.http.Replies;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpServerRequest;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Observes;
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.config.inject.ConfigProperty;
import org.jspecify.annotations.Nullable;

/**
 * With no authentication, keeps out web pages from elsewhere, which the user's browser would otherwise let reach
 * loopback. Such a page either names itself as the Origin, or has pointed its own DNS name here and so shows in Host.
 */
@ApplicationScoped
public class OtherSites {
    private static final int BEFORE_ALL_ROUTES = 1000;

    void guard(
            @Observes Filters filters,
            ConsoleOptions options,
            @ConfigProperty(name = "quarkus.http.host") String bound) {
        if (options.authenticates()) {
            return;
        }
        // In a cluster the scheduler and Prometheus call by a Service's name, so there only the API is guarded.
        boolean everyRoute = loopback(bound);
        filters.register(
                context -> {
                    HttpServerRequest request = context.request();
                    boolean guarded = context.normalizedPath().startsWith("/api") || (everyRoute && !request.isSSL());
                    Optional<String> objection = guarded
                            ? objection(
                                    String.valueOf(request.authority()), request.getHeader("Origin"), options.hosts())
                            : Optional.empty();
                    objection.ifPresentOrElse(why -> Replies.error(context, 403, why), context::next);
                },
                BEFORE_ALL_ROUTES);
    }

    static Optional<String> objection(String authority, @Nullable String origin, List<String> allowedHosts) {
        String host = authority.replaceFirst(":\\d+$", "");
        if (!host.equalsIgnoreCase("localhost")
                && !InetAddresses.isUriInetAddress(host)
                && allowedHosts.stream().noneMatch(host::equalsIgnoreCase)) {
            return Optional.of("with --api-auth=none, the Host must be localhost, an IP address or one of --api-hosts");
        }
        if (origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(authority)) {
            return Optional.of("pages of other sites may not call Plimsoll");
        }
        return Optional.empty();
    }

    /** Judged by spelling alone: a name that merely resolves to loopback is somebody else's. */
    public static boolean loopback(@Nullable String host) {
        String bare = requireNonNullElse(host, "").replaceAll("^\\[|]$", "");
        return bare.equalsIgnoreCase("localhost")
                || (InetAddresses.isInetAddress(bare)
                        && InetAddresses.forString(bare).isLoopbackAddress());
    }
}
