package dev.plimsoll.feature.evaluation.controller;

import dev.plimsoll.feature.evaluation.policy.KubernetesVersion;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.feature.evaluation.watch.NotLoadedException;
import dev.plimsoll.model.Backoff;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.loop.WorkQueue;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The API server's version, which no watch announces. While the server cannot be asked, the last answer is used. */
final class ServerVersion implements AutoCloseable {
    private static final String PATH = "/version";

    private final Api api;
    private final Runnable onChange;
    private final WorkQueue<String> requests =
            new WorkQueue<>("server-version", 1, Backoff.fixed(Duration.ofSeconds(1)), this::ask);
    private volatile @Nullable KubernetesVersion known;
    private volatile String problem = "";

    ServerVersion(Api api, Runnable onChange) {
        this.api = api;
        this.onChange = onChange;
    }

    /** Asks in the background: at once the first time, and then within the period. */
    void refresh(Duration period) {
        requests.addAfter(PATH, known == null && problem.isEmpty() ? Duration.ZERO : period);
    }

    Optional<KubernetesVersion> known() {
        return Optional.ofNullable(known);
    }

    KubernetesVersion require() {
        return known().orElseThrow(() -> problem.isEmpty()
                ? new NotLoadedException()
                : new PolicyException(
                        "spec.kubernetesVersionConstraints", "the cluster's version is not known: " + problem));
    }

    private void ask(String path) {
        try {
            KubernetesVersion version =
                    KubernetesVersion.parse(api.get(path).path("gitVersion").asText());
            if (!version.equals(known)) {
                known = version;
                onChange.run();
            }
        } catch (ApiException | BadInputException e) {
            boolean first = known == null && problem.isEmpty();
            problem = String.valueOf(e.getMessage());
            if (first) {
                onChange.run();
            }
        }
    }

    @Override
    public void close() {
        requests.close();
    }
}
