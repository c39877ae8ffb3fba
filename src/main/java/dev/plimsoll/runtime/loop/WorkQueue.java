package dev.plimsoll.runtime.loop;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.model.Backoff;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jboss.logging.Logger;

/**
 * Work by key. Asking twice runs once; a key asked for while it runs runs again afterwards; one key never runs on two
 * threads; and a key whose work throws is retried with a doubling delay.
 */
public final class WorkQueue<K> implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(WorkQueue.class);

    private final String name;
    private final Consumer<K> work;
    private final Backoff retries;
    private final ExecutorService workers;
    private final ScheduledExecutorService timer;
    private final Set<K> wanted = new HashSet<>();
    private final Set<K> running = new HashSet<>();
    private final Map<K, Integer> failures = new HashMap<>();
    private final Map<K, ScheduledFuture<?>> delayed = new HashMap<>();

    public WorkQueue(String name, int threads, Backoff retries, Consumer<K> work) {
        this.name = name;
        this.work = work;
        this.retries = retries;
        workers = Threads.pool(name, threads);
        timer = Threads.timer(name + "-timer");
    }

    /** Runs the key as soon as a thread is free, cutting any delay short. */
    public synchronized void add(K key) {
        ScheduledFuture<?> waiting = delayed.remove(key);
        if (waiting != null) {
            waiting.cancel(false);
        }
        if (wanted.add(key) && !running.contains(key)) {
            dispatch(key);
        }
    }

    /** Runs the key after the delay, or sooner if it is already due sooner. */
    public synchronized void addAfter(K key, Duration delay) {
        ScheduledFuture<?> waiting = delayed.get(key);
        if (timer.isShutdown()
                || wanted.contains(key)
                || (waiting != null && waiting.getDelay(TimeUnit.NANOSECONDS) <= delay.toNanos())) {
            return;
        }
        if (waiting != null) {
            waiting.cancel(false);
        }
        delayed.put(key, timer.schedule(() -> add(key), delay.toNanos(), TimeUnit.NANOSECONDS));
    }

    /** Whether the key's last run threw. */
    public synchronized boolean failing(K key) {
        return failures.containsKey(key);
    }

    private void dispatch(K key) {
        if (!workers.isShutdown()) {
            workers.execute(() -> run(key));
        }
    }

    private void run(K key) {
        synchronized (this) {
            wanted.remove(key);
            running.add(key);
        }
        boolean succeeded = false;
        try {
            work.accept(key);
            succeeded = true;
        } catch (RuntimeException | StackOverflowError e) {
            LOG.warnf("%s: %s failed and will be retried: %s", name, key, requireNonNullElse(e.getMessage(), e));
        } finally {
            finish(key, succeeded);
        }
    }

    private synchronized void finish(K key, boolean succeeded) {
        running.remove(key);
        if (succeeded) {
            failures.remove(key);
        } else {
            addAfter(key, retries.after(failures.merge(key, 1, Integer::sum)));
        }
        if (wanted.contains(key)) {
            dispatch(key);
        }
    }

    @Override
    public synchronized void close() {
        timer.shutdownNow();
        workers.shutdownNow();
    }
}
