package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.runtime.watch.ClusterState;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Looks pods up in the API server. A review's body could be forged, and the cache could lack a mark that another replica
 * wrote a moment ago; the cache serves only when the API server is too slow.
 */
@ApplicationScoped
class Subjects {
    /** For each of the two steps. */
    static final Duration TIMEOUT = Duration.ofMillis(1500);

    private static final int THREADS = 16;

    private final Api api;
    private final ClusterState cluster;
    private final ExecutorService readers = Threads.pool("guard-read", THREADS);

    Subjects(Api api, ClusterState cluster) {
        this.api = api;
        this.cluster = cluster;
    }

    /** Empty if there is no such pod. It fails if the API server does and the cache may only be behind. */
    CompletableFuture<Optional<Subject>> find(ObjectRef pod) {
        return read(pod, Subject::of).exceptionally(failure -> {
            String why = pod + " could not be looked up: " + Throwables.getRootCause(failure);
            return Optional.of(Subject.cached(cluster.pods()
                    .get(pod.key())
                    .filter(cached -> Subject.running(cached) || cached.finished())
                    .orElseThrow(() -> new ApiException(0, why, Json.object(), Duration.ZERO))));
        });
    }

    /** Adds the state of its node and its namespace. What cannot be learned exempts nothing. */
    CompletableFuture<Subject> situate(Subject subject) {
        PodInfo pod = subject.pod();
        CompletableFuture<Boolean> namespaceEnding = read(
                        ResourceType.NAMESPACE.named(pod.namespace()),
                        namespace -> namespace.path("metadata").has("deletionTimestamp"))
                .handle((ending, failure) -> failure == null && ending.orElse(true));
        return host(pod.nodeName()).thenCombine(namespaceEnding, subject::situated);
    }

    private CompletableFuture<Subject.Host> host(String node) {
        Optional<NodeInfo> cached = cluster.nodes().get(node);
        if (node.isEmpty() || cached.isPresent()) {
            return CompletableFuture.completedFuture(
                    cached.map(Subject.Host::of).orElse(Subject.Host.UP));
        }
        // Absent from the cache may only mean new.
        return read(ResourceType.NODE.named(node), found -> Subject.Host.of(NodeInfo.of(found)))
                .handle((host, failure) -> failure == null ? host.orElse(Subject.Host.LOST) : Subject.Host.UP);
    }

    private <T> CompletableFuture<Optional<T>> read(ObjectRef ref, Function<ObjectNode, T> reduce) {
        // A task that times out in the queue is never run, so a backlog cannot outlive its reviews.
        return CompletableFuture.supplyAsync(() -> get(ref).map(reduce), readers)
                .orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    }

    private Optional<ObjectNode> get(ObjectRef ref) {
        try {
            return Optional.of(api.get(ref.path(), TIMEOUT));
        } catch (ApiException e) {
            if (e.notFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @PreDestroy
    void close() {
        readers.shutdownNow();
    }
}
