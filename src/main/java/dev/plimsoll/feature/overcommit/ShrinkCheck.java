package dev.plimsoll.feature.overcommit;

import com.google.common.base.Throwables;
import dev.plimsoll.decide.Action;
import dev.plimsoll.decide.SetNodeSize;
import dev.plimsoll.decide.overcommit.NodeDecider;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.loop.Threads;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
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
    private static final Duration REVIEW_TIMEOUT = Duration.ofSeconds(3);

    /** A kubelet decides how often its size changes, so it must not decide how much waits here. */
    private static final int MOST_REVIEWS_WAITING = 256;

    private final Function<String, Size> lister;
    private final ExecutorService readers = Threads.pool("overcommit-read", PARALLEL_READS);

    private final ExecutorService reviewReaders = Threads.pool("overcommit-review-read", PARALLEL_READS);
    private final Semaphore reviewsWaiting = new Semaphore(MOST_REVIEWS_WAITING);

    @Inject
    ShrinkCheck(Api api) {
        this(node -> list(api, node));
    }

    ShrinkCheck(Function<String, Size> lister) {
        this.lister = lister;
    }

    /** Without the actions that would take the room of pods which their decision did not know of. It blocks. */
    List<Action> confirmed(List<Action> actions) {
        List<CompletableFuture<Optional<Action>>> checks =
                actions.stream().map(this::confirm).toList();
        return checks.stream().flatMap(check -> check.join().stream()).toList();
    }

    private CompletableFuture<Optional<Action>> confirm(Action action) {
        if (!(action instanceof SetNodeSize resize)
                || resize.node().advertised().fitsIn(resize.allocatable())) {
            return CompletableFuture.completedFuture(Optional.of(action));
        }
        NodeInfo node = resize.node();
        // No deadline: one would also count the wait for a reader, and the same nodes would miss it at each pass.
        return orUnknown(node.name(), CompletableFuture.supplyAsync(() -> lister.apply(node.name()), readers))
                .thenApply(requested -> requested.min(node.advertised()).fitsIn(resize.allocatable()))
                .thenApply(covered -> covered ? Optional.of(action) : Optional.empty());
    }

    /** For the webhook. With no answer in time the node needs all that it has, and the controller lowers it later. */
    CompletableFuture<Size> requestedOn(String node) {
        if (!reviewsWaiting.tryAcquire()) {
            return CompletableFuture.completedFuture(NodeDecider.UNKNOWN_NEED);
        }
        // A read whose future has timed out is skipped when its turn comes.
        CompletableFuture<Size> read = CompletableFuture.supplyAsync(
                () -> lister.apply(node),
                task -> reviewReaders.execute(() -> {
                    reviewsWaiting.release();
                    task.run();
                }));
        return orUnknown(node, read.orTimeout(REVIEW_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS));
    }

    private static CompletableFuture<Size> orUnknown(String node, CompletableFuture<Size> read) {
        return read.exceptionally(failure -> {
            LOG.warnf(
                    "%s keeps its size for now, as its pods could not be listed: %s",
                    node, Throwables.getRootCause(failure));
            return NodeDecider.UNKNOWN_NEED;
        });
    }

    private static Size list(Api api, String node) {
        List<Size> requests = new ArrayList<>();
        api.forEach(ResourceType.POD, "", Map.of("fieldSelector", "spec.nodeName=" + node), object -> {
            PodInfo pod = PodInfo.of(object);
            if (pod.occupiesNode()) {
                requests.add(pod.requests());
            }
        });
        return requests.stream().reduce(Size.ZERO, Size::plus);
    }

    @PreDestroy
    void close() {
        readers.shutdownNow();
        reviewReaders.shutdownNow();
    }
}
