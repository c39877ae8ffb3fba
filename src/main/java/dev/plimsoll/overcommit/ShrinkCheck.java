package dev.plimsoll.overcommit;

import com.google.common.base.Throwables;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.NodeInfo;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.cluster.Size;
import dev.plimsoll.cluster.Threads;
import dev.plimsoll.plan.Plan;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Asks the API server for a node's pods before the node is made smaller. After a break in its watch, the pod cache can
 * lack what was bound meanwhile and not know it.
 */
@ApplicationScoped
class ShrinkCheck {
    private static final Logger LOG = Logger.getLogger(ShrinkCheck.class);
    private static final int PARALLEL_READS = 8;

    /** Well within the node webhook's. */
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private final Api api;
    private final ExecutorService readers = Threads.pool("overcommit-read", PARALLEL_READS);

    ShrinkCheck(Api api) {
        this.api = api;
    }

    /** The plan, or none if it would take the room of pods that the decision did not know of. */
    CompletableFuture<Plan> confirm(NodeInfo node, NodeDecision decision, Plan plan) {
        Size before = node.advertised();
        Size after = decision.advertised();
        if (plan.isEmpty() || before.fitsIn(after)) {
            return CompletableFuture.completedFuture(plan);
        }
        return requestedOn(node.name()).thenApply(requested -> covers(before, after, requested) ? plan : Plan.EMPTY);
    }

    private static boolean covers(Size before, Size after, Size requested) {
        return Stream.of(Resource.values())
                .allMatch(resource -> resource.of(after) >= Math.min(resource.of(before), resource.of(requested)));
    }

    /** It never fails: with no answer in time, the node needs all that it has. */
    CompletableFuture<Size> requestedOn(String node) {
        return CompletableFuture.supplyAsync(() -> list(node), readers)
                .orTimeout(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .exceptionally(failure -> {
                    LOG.warnf(
                            "%s keeps its size for now, as its pods could not be listed: %s",
                            node, Throwables.getRootCause(failure));
                    return Caches.UNKNOWN_NEED;
                });
    }

    private Size list(String node) {
        List<PodInfo> pods = new ArrayList<>();
        api.forEach(
                ResourceType.POD,
                "",
                Map.of("fieldSelector", "spec.nodeName=" + node),
                pod -> pods.add(PodInfo.of(pod)));
        return pods.stream()
                .filter(PodInfo::occupiesNode)
                .map(PodInfo::requests)
                .reduce(Size.ZERO, Size::plus);
    }

    @PreDestroy
    void close() {
        readers.shutdownNow();
    }
}
