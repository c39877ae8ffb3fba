package dev.plimsoll.runtime.write;

import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import java.util.List;
import java.util.function.Predicate;

/**
 * A feature's part of {@code plimsoll uninstall}. It runs in the command's process, with
 * the user's rights and no watches, so it reads the cluster through the given connection and copes with absent CRDs.
 */
public interface Uninstaller {
    /** Why removal is unsafe now, a sentence each. Any stops the command unless it is forced. */
    default List<String> obstacles(Api api, String namespace) {
        return List.of();
    }

    /**
     * Takes back what the feature added outside the manifests. It is called after the replicas have stopped, and again
     * until it is empty, which is how a conflict is retried.
     */
    Plan plan(Api api, String namespace);

    /** For a feature that must know which kinds' objects are about to be deleted with their definitions. */
    default Plan plan(Api api, String namespace, Predicate<ResourceType> purged) {
        return plan(api, namespace);
    }

    /** Lower runs first. Webhooks go early, so that nothing puts back what is being removed. */
    default int order() {
        return 100;
    }
}
