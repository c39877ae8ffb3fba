package dev.plimsoll.runtime.loop;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Named daemon threads, so that none keeps a finished command alive, and none dies unnoticed. */
public final class Threads {
    private static final Logger LOG = Logger.getLogger(Threads.class);

    private static final AtomicReference<@Nullable Error> FATAL = new AtomicReference<>();

    private Threads() {}

    public static ThreadFactory named(String name) {
        return new ThreadFactoryBuilder()
                .setDaemon(true)
                .setNameFormat("plimsoll-" + name + "-%d")
                .setUncaughtExceptionHandler(Threads::died)
                .build();
    }

    /** At most {@code size} threads, which end when idle; further tasks wait their turn. */
    public static ExecutorService pool(String name, int size) {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(size, size, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), named(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    /** One thread. The JDK's own would keep a task's failure in a future that nobody reads. */
    public static ScheduledExecutorService timer(String name) {
        ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, named(name)) {
            @Override
            protected void afterExecute(Runnable task, Throwable thrown) {
                if (task instanceof Future<?> result && result.isDone() && !result.isCancelled()) {
                    try {
                        result.get();
                    } catch (ExecutionException e) {
                        died(Thread.currentThread(), e.getCause());
                    } catch (InterruptedException stopping) {
                        Thread.currentThread().interrupt();
                    }
                }
            }
        };
        timer.setRemoveOnCancelPolicy(true);
        return timer;
    }

    /** An error that cut some task short, after which only a restart is sure to put things right. */
    static Optional<Error> fatalError() {
        return Optional.ofNullable(FATAL.get());
    }

    private static void died(Thread thread, @Nullable Throwable cause) {
        // Before logging, which needs memory. A deep input overflows one stack, and a restart would meet it again.
        if (cause instanceof Error error && !(cause instanceof StackOverflowError)) {
            FATAL.set(error);
        }
        LOG.errorf(cause, "a task of %s died", thread.getName());
    }
}
