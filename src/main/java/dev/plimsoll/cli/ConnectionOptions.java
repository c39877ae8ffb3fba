package dev.plimsoll.cli;

import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.Connections;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** kubectl's flags for choosing a cluster. */
public final class ConnectionOptions {
    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "The kubeconfig ($KUBECONFIG, ~/.kube/config, or the pod's service account).")
    @Nullable
    Path kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig's context to use.")
    @Nullable
    String context;

    /** Only after Quarkus has booted. */
    public Api open() {
        return Connections.open(kubeconfig, context);
    }
}
