package dev.plimsoll.runtime.kube;

import dev.plimsoll.runtime.kubeconfig.Kubeconfig;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens an {@link Api} from a kubeconfig, as kubectl would find it. */
public final class Connections {
    private Connections() {}

    /** With no file: {@code $KUBECONFIG}, {@code ~/.kube/config}, then the pod's service account. */
    public static Api open(@Nullable Path kubeconfig, @Nullable String context) {
        return new Api(Kubeconfig.connect(kubeconfig, context, System.getenv()));
    }

    /** From the text of a kubeconfig. */
    public static Api fromKubeconfig(String contents) {
        return new Api(Kubeconfig.connect(contents, System.getenv()));
    }
}
