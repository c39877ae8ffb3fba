package dev.plimsoll.feature.overcommit;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.plimsoll.admission.Registration;
import dev.plimsoll.admission.Reply;
import dev.plimsoll.admission.Review;
import dev.plimsoll.admission.Webhook;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.config.Settings;
import dev.plimsoll.runtime.watch.ClusterState;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/**
 * Refuses to bind a pod to an overcommitted node that cannot run it. A scheduler may then pick that node again, so this is
 * the last resort behind the extender's filter and {@link PodSizeWebhook}.
 */
@ApplicationScoped
class BindingWebhook implements Webhook {
    private static final Registration REGISTRATION = Registration.validating("pod-binding")
            .on(ResourceType.POD, "binding", "CREATE")
            .timeout(Duration.ofSeconds(2));

    /** The scheduler can hear of a new pod before this replica does. */
    private static final int LOOKUPS = 10;

    private static final long MILLIS_BETWEEN_LOOKUPS = 50;

    private record Admitted(String node, String podKey) {}

    private final Caches caches;
    private final ClusterState cluster;

    /** Pods with exclusive CPUs, by UID, until the watch has shown them bound. */
    private final Cache<String, Admitted> justAdmitted = CacheBuilder.newBuilder()
            .maximumSize(1000)
            .expireAfterWrite(Duration.ofSeconds(10))
            .build();

    BindingWebhook(Caches caches, ClusterState cluster) {
        this.caches = caches;
        this.cluster = cluster;
    }

    @Override
    public boolean enabled(Settings settings) {
        return settings.enabled(OvercommitFeature.NAME);
    }

    @Override
    public Need need() {
        return caches.webhooksNeeded();
    }

    @Override
    public Registration registration() {
        return REGISTRATION;
    }

    @Override
    public CompletionStage<Reply> review(Review review) {
        return cluster.nodes()
                .get(review.object().at("/target/name").asText())
                .filter(caches::overcommits)
                .map(node -> find(review.namespace() + "/" + review.name(), LOOKUPS)
                        .thenApply(pod -> pod.map(found -> judge(found, node, review.dryRun()))
                                .orElseGet(Reply::allow)))
                .orElseGet(() -> CompletableFuture.completedFuture(Reply.allow()));
    }

    private CompletableFuture<Optional<PodInfo>> find(String key, int lookups) {
        Optional<PodInfo> pod = cluster.pods().get(key);
        if (pod.isPresent() || lookups == 1) {
            return CompletableFuture.completedFuture(pod);
        }
        return new CompletableFuture<Integer>()
                .completeOnTimeout(lookups - 1, MILLIS_BETWEEN_LOOKUPS, TimeUnit.MILLISECONDS)
                .thenCompose(left -> find(key, left));
    }

    private synchronized Reply judge(PodInfo pod, NodeInfo node, boolean dryRun) {
        // On a node with no static CPU manager such pods run well, so a guess must not keep them off it.
        boolean exclusive =
                pod.shape().exclusiveCpuMillis() > 0 && caches.cpuManagers().of(node) == CpuManagers.Policy.STATIC;
        Optional<Misfit> misfit = exclusive
                ? Misfit.of(pod, node, CpuManagers.Policy.STATIC, neighbours(pod, node))
                : Misfit.of(pod, node, CpuManagers.Policy.NONE, List.of());
        if (misfit.isEmpty() && exclusive && !dryRun) {
            justAdmitted.put(pod.uid(), new Admitted(node.name(), pod.ref().key()));
        }
        return misfit.map(found -> Reply.forbid(pod.ref() + ": " + found.message()))
                .orElseGet(Reply::allow);
    }

    private Collection<PodInfo> neighbours(PodInfo pod, NodeInfo node) {
        Map<String, PodInfo> byUid = new HashMap<>();
        justAdmitted.asMap().values().stream()
                .filter(admitted -> admitted.node.equals(node.name()))
                .flatMap(admitted -> cluster.pods().get(admitted.podKey).stream())
                .filter(other -> !other.finished())
                .forEach(other -> byUid.put(other.uid(), other));
        cluster.snapshot().podsOn(node.name()).forEach(other -> byUid.put(other.uid(), other));
        byUid.remove(pod.uid());
        return byUid.values();
    }
}
