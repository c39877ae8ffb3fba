package dev.plimsoll.feature.evaluation.queue;

import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.model.Backoff;
import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.runtime.loop.WorkQueue;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/**
 * The policies that wait to be evaluated. Asking twice evaluates once, a request during an evaluation runs after it, a
 * failure is retried with a doubling delay, and a slow policy holds up no other.
 */
@ApplicationScoped
public class EvaluationQueue {
    private static final Logger LOG = Logger.getLogger(EvaluationQueue.class);
    private static final int THREADS = 32;
    private static final int TURNS = 4;
    private static final long TURN_MILLIS = 500;
    private static final long TICK_MILLIS = 25;
    private static final int THREADS_FOR_SLOW_FAILURES = 2;
    private static final Backoff RETRIES = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(5));

    private record Run(Thread thread, AtomicBoolean overdue) {}

    private final Debouncer<PolicyKey> changes = new Debouncer<>();
    // Few evaluations run at once, to bound memory; one that outlasts its turn goes on beside the others.
    private final Semaphore turns = new Semaphore(TURNS, true);
    private final Set<PolicyKey> slowFailures = ConcurrentHashMap.newKeySet();
    private final Map<PolicyKey, Run> running = new HashMap<>();
    private final ScheduledExecutorService timer = Threads.timer("evaluation-changes");
    private final WorkQueue<PolicyKey> queue = new WorkQueue<>("evaluation", THREADS, RETRIES, this::runInTurn);
    // Policies that have used up their time limit once wait for each other, so that they cannot take every thread.
    private final WorkQueue<PolicyKey> retries =
            new WorkQueue<>("evaluation-retry", THREADS_FOR_SLOW_FAILURES, RETRIES, this::retry);
    private volatile Duration timeout = Duration.ZERO;
    private volatile Consumer<PolicyKey> evaluate = id -> {};

    /** Call it before any request. An evaluation fails by throwing, and is interrupted when it takes too long. */
    public void start(Consumer<PolicyKey> evaluation, Duration longest) {
        evaluate = evaluation;
        timeout = longest;
    }

    /** As soon as possible, even if it is backing off. */
    public void request(PolicyKey id) {
        queue.add(id);
    }

    /** The policy was edited or deleted: interrupts what is running for its last revision, and requests it. */
    public synchronized void restart(PolicyKey id) {
        Run run = running.get(id);
        if (run != null) {
            run.thread().interrupt();
        }
        request(id);
    }

    /** Whether its running evaluation was interrupted for taking too long. */
    public synchronized boolean overdue(PolicyKey id) {
        Run run = running.get(id);
        return run != null && run.overdue().get();
    }

    public void requestAfter(PolicyKey id, Duration delay) {
        queue.addAfter(id, delay);
    }

    /** An object that the policy considers has changed, and more may be about to. */
    public synchronized void objectChanged(PolicyKey id) {
        // The change may mend a failing script, but an endless loop must not use up its time limit at every change.
        if (slowFailures.contains(id)) {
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

    private void runInTurn(PolicyKey id) {
        turns.acquireUninterruptibly();
        CompletableFuture<Boolean> turn =
                new CompletableFuture<Boolean>().completeOnTimeout(false, TURN_MILLIS, TimeUnit.MILLISECONDS);
        var unused = turn.thenRun(turns::release);
        try {
            run(id);
        } catch (RuntimeException e) {
            if (!turn.isDone()) {
                throw e;
            }
            LOG.warnf("evaluation: %s failed and will be retried: %s", id, e.getMessage());
            slowFailures.add(id);
            retries.addAfter(id, RETRIES.first());
        } finally {
            turn.complete(true);
        }
    }

    private void retry(PolicyKey id) {
        if (slowFailures.contains(id)) {
            run(id);
        }
    }

    private void run(PolicyKey id) {
        Run run = new Run(Thread.currentThread(), new AtomicBoolean());
        Future<?> deadline;
        synchronized (this) {
            if (timer.isShutdown() || running.putIfAbsent(id, run) != null) {
                queue.addAfter(id, Duration.ofMillis(TURN_MILLIS));
                return;
            }
            deadline = timer.schedule(() -> stopOverdue(id, run), timeout.toMillis(), TimeUnit.MILLISECONDS);
        }
        try {
            evaluate.accept(id);
            // A change that came during the run was not heard.
            if (slowFailures.remove(id)) {
                queue.add(id);
            }
        } finally {
            deadline.cancel(false);
            synchronized (this) {
                running.remove(id);
                var unused = Thread.interrupted();
            }
        }
    }

    private synchronized void stopOverdue(PolicyKey id, Run run) {
        if (run.equals(running.get(id))) {
            run.overdue().set(true);
            run.thread().interrupt();
        }
    }

    @PreDestroy
    public synchronized void close() {
        timer.shutdownNow();
        queue.close();
        retries.close();
    }
}
