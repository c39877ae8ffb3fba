package dev.plimsoll.evaluation;

import dev.plimsoll.cluster.Threads;
import dev.plimsoll.cluster.WorkQueue;
import dev.plimsoll.evaluation.policy.PolicyId;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The policies that wait to be evaluated. Asking twice evaluates once, a request during an evaluation runs after it, a
 * failure is retried with a doubling delay, and a slow policy holds up no other.
 */
@ApplicationScoped
public class EvaluationQueue {
    private static final int THREADS = 32;
    private static final int TURNS = 4;
    private static final long TURN_MILLIS = 500;
    private static final long TICK_MILLIS = 25;

    private final Coalescer<PolicyId> changes = new Coalescer<>();
    // Few evaluations run at once, to bound memory; one that outlasts its turn goes on beside the others.
    private final Semaphore turns = new Semaphore(TURNS, true);
    private final Set<PolicyId> costlyFailures = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("evaluation-changes"));
    private final WorkQueue<PolicyId> queue =
            new WorkQueue<>("evaluation", THREADS, Duration.ofSeconds(2), Duration.ofMinutes(5), this::run);
    private volatile Consumer<PolicyId> evaluate = id -> {};

    /** Call it before any request. An evaluation fails by throwing. */
    void start(Consumer<PolicyId> evaluation) {
        evaluate = evaluation;
    }

    /** As soon as possible, even if it is backing off. */
    public void request(PolicyId id) {
        queue.add(id);
    }

    void requestAfter(PolicyId id, Duration delay) {
        queue.addAfter(id, delay);
    }

    /** An object that the policy considers has changed, and more may be about to. */
    synchronized void objectChanged(PolicyId id) {
        // The change may mend a failing script, but an endless loop must not burn its time limit at every change.
        if (costlyFailures.contains(id)) {
            return;
        }
        if (changes.idle()) {
            tickSoon();
        }
        changes.touch(id, millis());
    }

    private void tickSoon() {
        if (!timer.isShutdown()) {
            var unused = timer.schedule(this::tick, TICK_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    private synchronized void tick() {
        changes.takeDue(millis()).forEach(queue::add);
        if (!changes.idle()) {
            tickSoon();
        }
    }

    private static long millis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    private void run(PolicyId id) {
        turns.acquireUninterruptibly();
        CompletableFuture<Boolean> turn =
                new CompletableFuture<Boolean>().completeOnTimeout(false, TURN_MILLIS, TimeUnit.MILLISECONDS);
        var unused = turn.thenRun(turns::release);
        costlyFailures.remove(id);
        try {
            evaluate.accept(id);
        } catch (RuntimeException e) {
            if (turn.isDone()) {
                costlyFailures.add(id);
            }
            throw e;
        } finally {
            turn.complete(true);
        }
    }

    @PreDestroy
    synchronized void close() {
        timer.shutdownNow();
        queue.close();
    }
}
