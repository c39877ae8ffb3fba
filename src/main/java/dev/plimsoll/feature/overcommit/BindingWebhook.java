package dev.plimsoll.feature.overcommit;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.plimsoll.admission.Registration;
import dev.plimsoll.admission.Reply;
import dev.plimsoll.admission.Review;
import dev.plimsoll.decide.overcommit.CpuManagerPolicy;
import dev.plimsoll.decide.overcommit.OversizedPod;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.watch.ClusterState;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Refuses to bind a pod to an overcommitted node that cannot run it. A scheduler may then pick that node again, so this is
 * the last resort behind the extender's filter and {@link PodSizeWebhook}.
 */
@ApplicationScoped
class BindingWebhook implements OvercommitWebhook {
    private static final Registration REGISTRATION = Registration.validating("pod-binding")
            .on(ResourceType.POD, "binding", "CREATE")
            .timeout(Duration.ofSeconds(2));

    /** The scheduler can hear of a new pod before this replica does. */
    private static final int LOOKUPS = 10;

    private static final long MILLIS_BETWEEN_LOOKUPS = 50;

    private record Admitted(String node, String podKey) {}

    private final Overcommit overcommit;
    private final OvercommitWatches watches;
    private final ClusterState cluster;

    /** Pods with exclusive CPUs, by UID, until the watch has shown them bound. */
    private final Cache<String, Admitted> justAdmitted = CacheBuilder.newBuilder()
            .maximumSize(1000)
            .expireAfterWrite(Duration.ofSeconds(10))
            .build();

    BindingWebhook(Overcommit overcommit, OvercommitWatches watches, ClusterState cluster) {
        this.overcommit = overcommit;
        this.watches = watches;
        this.cluster = cluster;
    }

    @Override
    public Need need() {
        return watches.webhooksNeeded();
    }

    @Override
    public Registration registration() {
        return REGISTRATION;
    }

    @Override
    public CompletionStage<Reply> review(Review review) {
        return cluster.snapshot()
                .node(review.object().at("/target/name").asText())
                .filter(watches::overcommits)
                .map(node -> find(review.namespace() + "/" + review.name(), LOOKUPS)
                        .thenApply(pod -> pod.map(found -> review(found, node, review.dryRun()))
                                .orElseGet(Reply::allow)))
                .orElseGet(() -> CompletableFuture.completedFuture(Reply.allow()));
    }

    private CompletableFuture<Optional<PodInfo>> find(String key, int lookups) {
        Optional<PodInfo> pod = Optional.ofNullable(cluster.snapshot().pods().get(key));
        if (pod.isPresent() || lookups == 1) {
            return CompletableFuture.completedFuture(pod);
        }
        return new CompletableFuture<Integer>()
                .completeOnTimeout(lookups - 1, MILLIS_BETWEEN_LOOKUPS, TimeUnit.MILLISECONDS)
                .thenCompose(left -> find(key, left));
    }

    private synchronized Reply review(PodInfo pod, NodeInfo node, boolean dryRun) {
        // On a node with no static CPU manager such pods run well, so a guess must not keep them off it.
        boolean exclusive =
                pod.shape().exclusiveCpuMillis() > 0 && overcommit.cpuManager(node) == CpuManagerPolicy.STATIC;
        Optional<OversizedPod> oversized = exclusive
                ? OversizedPod.of(pod, node, CpuManagerPolicy.STATIC, takenByOthers(pod, node))
                : OversizedPod.of(pod, node, CpuManagerPolicy.NONE, 0);
        if (oversized.isEmpty() && exclusive && !dryRun) {
            justAdmitted.put(pod.uid(), new Admitted(node.name(), pod.ref().key()));
        }
        return oversized
                .map(found -> Reply.forbid(pod.ref() + ": " + found.message()))
                .orElseGet(Reply::allow);
    }

    private long takenByOthers(PodInfo pod, NodeInfo node) {
        ClusterSnapshot snapshot = cluster.snapshot();
        Map<String, PodInfo> byUid = new HashMap<>();
        justAdmitted.asMap().values().stream()
                .filter(admitted -> admitted.node.equals(node.name()))
                .flatMap(admitted -> Stream.ofNullable(snapshot.pods().get(admitted.podKey)))
                .filter(other -> !other.finished())
                .forEach(other -> byUid.put(other.uid(), other));
        snapshot.podsOn(node.name()).forEach(other -> byUid.put(other.uid(), other));
        byUid.remove(pod.uid());
        return CpuManagerPolicy.exclusiveMillis(byUid.values());
    }
}
