package dev.plimsoll.cluster;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens an {@link Api} from a kubeconfig, as kubectl would find it. */
public final class Connections {
    private Connections() {}

    /** With no file: {@code $KUBECONFIG}, {@code ~/.kube/config}, then the pod's service account. */
    public static Api open(@Nullable Path kubeconfig, @Nullable String context) {
        if (kubeconfig != null && !Files.isReadable(kubeconfig)) {
            throw new BadInputException("cannot read the kubeconfig " + kubeconfig);
        }
        Config config = load(() -> kubeconfig == null
                ? Config.autoConfigure(context)
                : Config.fromKubeconfig(context, kubeconfig.toFile()));
        String chosen = config.getCurrentContext() == null
                ? null
                : config.getCurrentContext().getName();
        // fabric8 would fall back to the current context, and so act on another cluster.
        if (context != null && !context.equals(chosen)) {
            throw new BadInputException("the kubeconfig has no context named \"" + context + "\"");
        }
        if (chosen == null && (kubeconfig != null || System.getenv("KUBERNETES_SERVICE_HOST") == null)) {
            throw new BadInputException(
                    "no cluster to talk to: pass --kubeconfig, with a current context or --context");
        }
        return open(config);
    }

    /** From the text of a kubeconfig. */
    public static Api fromKubeconfig(String contents) {
        return open(load(() -> Config.fromKubeconfig(contents)));
    }

    private static Config load(Supplier<Config> loader) {
        try {
            return loader.get();
        } catch (RuntimeException e) {
            // The parser's own message quotes the file, credentials included.
            throw new BadInputException("the kubeconfig is not valid; check it with `kubectl config view`");
        }
    }

    private static Api open(Config config) {
        config.setUserAgent("plimsoll/" + Bundled.version());
        config.setRequestTimeout((int) Api.TIMEOUT.toMillis());
        config.setRequestRetryBackoffLimit(2);
        config.setWatchReconnectInterval(250);
        return new Api(new KubernetesClientBuilder().withConfig(config).build());
    }
}
