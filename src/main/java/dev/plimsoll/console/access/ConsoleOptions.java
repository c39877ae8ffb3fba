package dev.plimsoll.console.access;

import dev.plimsoll.runtime.config.ByteSizeConverter;
import java.util.List;
import picocli.CommandLine.Option;

/** The flags of {@code serve} for the API and the page. */
public final class ConsoleOptions {
    enum Auth {
        KUBERNETES,
        NONE
    }

    @Option(
            names = "--api-auth",
            paramLabel = "kubernetes|none",
            description = "Whether /api/v1 needs a bearer token that the cluster accepts (kubernetes).")
    private Auth auth = Auth.KUBERNETES;

    @Option(
            names = "--api-hosts",
            split = ",",
            paramLabel = "NAME",
            description = "With --api-auth=none, the host names that it answers to besides localhost and IP addresses.")
    private List<String> hosts = List.of();

    @Option(
            names = "--max-api-body",
            paramLabel = "SIZE",
            converter = ByteSizeConverter.class,
            description = "The largest body of a what-if (8Mi).")
    private int maxBody = 8 << 20;

    boolean authenticates() {
        return auth == Auth.KUBERNETES;
    }

    List<String> hosts() {
        return hosts;
    }

    int maxBody() {
        return maxBody;
    }
}
