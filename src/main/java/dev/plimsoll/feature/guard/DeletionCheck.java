package dev.plimsoll.feature.guard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.guard.DeletionTarget;
import dev.plimsoll.decide.guard.DeletionVerdict;
import dev.plimsoll.decide.guard.DrainingMark;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.NodeHealth;
import dev.plimsoll.feature.guard.probe.Prober;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.runtime.watch.ClusterState;
import io.vertx.core.Vertx;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * What both webhooks do to decide whether a pod may go. It writes nothing, and each step has a time limit. The pod is read
 * from the API server: a review's body could be forged, and the cache could lack a mark that another replica just wrote.
 */
@ApplicationScoped
class DeletionCheck {
    private static final Duration READ_TIMEOUT = Duration.ofMillis(1500);
    private static final Duration SPARE_TIME = Duration.ofSeconds(3);
    private static final int READING_THREADS = 16;

    /** @param now taken before the probe, so that a zero read during the settling time is not believed after it */
    record Checked(PodInfo pod, DeletionVerdict verdict, Instant now) {}

    private final Guards guards;
    private final ClusterState cluster;
    private final Api api;
    private final Prober prober;
    private final GuardOptions options;
    private final ExecutorService readers = Threads.pool("guard-read", READING_THREADS);

    DeletionCheck(Guards guards, ClusterState cluster, Api api, Vertx vertx, GuardOptions options) {
        this.guards = guards;
        this.cluster = cluster;
        this.api = api;
        this.options = options;
        prober = new Prober(vertx, options.probeTimeout(), options.replyLimit());
    }

    /** What a webhook's timeout must allow for {@link #run}. */
    Duration timeout() {
        return READ_TIMEOUT.multipliedBy(2).plus(options.probeTimeout()).plus(SPARE_TIME);
    }

    /**
     * Empty if no guard has a say. It fails if the pod cannot be looked up.
     *
     * @param uid if not empty, a pod with another UID is not the one that is meant
     * @param counts which of the pod's guards have a say, given the time since the first attempt
     */
    CompletableFuture<Optional<Checked>> run(ObjectRef pod, String uid, BiPredicate<Guard, Duration> counts) {
        return read(pod, DeletionTarget::of)
                .exceptionally(failure -> Optional.of(cached(pod, failure)))
                .thenCompose(found -> found.filter(target -> (uid.isEmpty()
                                        || uid.equals(target.pod().uid()))
                                && target.exemption().isEmpty()
                                && !guards.index().selecting(target.pod()).isEmpty())
                        .map(target -> withNodeAndNamespace(target).thenCompose(whole -> probe(whole, counts)))
                        .orElse(CompletableFuture.completedFuture(Optional.empty())));
    }

    /** For when the API server is too slow. The cache is not believed where it may only be behind, or lacks labels. */
    private DeletionTarget cached(ObjectRef pod, Throwable failure) {
        PodInfo cached = cluster.snapshot().pods().get(pod.key());
        if (cached == null || cached.shape().tooComplex() || !(DeletionTarget.running(cached) || cached.finished())) {
            throw new CompletionException(pod + " could not be looked up", failure);
        }
        return new DeletionTarget(cached, false, NodeHealth.READY, false);
    }

    /** What cannot be learned exempts nothing. */
    private CompletableFuture<DeletionTarget> withNodeAndNamespace(DeletionTarget target) {
        CompletableFuture<Boolean> namespaceTerminating = read(
                        ResourceType.NAMESPACE.named(target.pod().namespace()),
                        namespace -> namespace.path("metadata").has("deletionTimestamp"))
                .handle((terminating, failure) -> failure == null && terminating.orElse(true));
        return health(target.pod().nodeName()).thenCombine(namespaceTerminating, target::with);
    }

    private CompletableFuture<NodeHealth> health(String node) {
        Optional<NodeInfo> cached = cluster.snapshot().node(node);
        if (node.isEmpty() || cached.isPresent()) {
            return CompletableFuture.completedFuture(cached.map(NodeHealth::of).orElse(NodeHealth.READY));
        }
        // Absent from the cache may only mean new.
        return read(ResourceType.NODE.named(node), found -> NodeHealth.of(NodeInfo.of(found)))
                .handle((health, failure) -> failure == null ? health.orElse(NodeHealth.LOST) : NodeHealth.READY);
    }

    private CompletableFuture<Optional<Checked>> probe(DeletionTarget target, BiPredicate<Guard, Duration> counts) {
        PodInfo pod = target.pod();
        Instant now = cluster.snapshot().now();
        Instant firstAttempt = DrainingMark.on(pod, options.forgetAfter(), now)
                .map(DrainingMark::firstAttempt)
                .orElse(now);
        List<CompletableFuture<DeletionVerdict>> verdicts = guards.index().selecting(pod).stream()
                .filter(guard ->
                        target.exemption().isEmpty() && counts.test(guard, Duration.between(firstAttempt, now)))
                .map(guard -> prober.ask(guard, pod)
                        .thenApply(load -> DeletionVerdict.of(guard, load, target.node(), firstAttempt, now)))
                .toList();
        return CompletableFuture.allOf(verdicts.toArray(CompletableFuture<?>[]::new))
                .thenApply(all -> verdicts.stream()
                        .map(CompletableFuture::join)
                        .max(DeletionVerdict.STRICTNESS)
                        .map(verdict -> new Checked(pod, verdict, now)));
    }

    private <T> CompletableFuture<Optional<T>> read(ObjectRef ref, Function<ObjectNode, T> reduce) {
        // A task that times out in the queue is never run, so a backlog cannot outlive its reviews.
        return CompletableFuture.supplyAsync(() -> get(ref).map(reduce), readers)
                .orTimeout(READ_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    }

    private Optional<ObjectNode> get(ObjectRef ref) {
        try {
            return Optional.of(api.get(ref.path(), READ_TIMEOUT));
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
