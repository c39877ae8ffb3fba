package dev.plimsoll.cluster;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Named daemon threads, so that none keeps a finished command alive. */
public final class Threads {
    private Threads() {}

    public static ThreadFactory named(String name) {
        return new ThreadFactoryBuilder()
                .setDaemon(true)
                .setNameFormat("plimsoll-" + name + "-%d")
                .build();
    }

    /** At most {@code size} threads, which end when idle; further tasks wait their turn. */
    public static ExecutorService pool(String name, int size) {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(size, size, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), named(name));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
