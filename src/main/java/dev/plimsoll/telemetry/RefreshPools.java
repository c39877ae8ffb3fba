package dev.plimsoll.telemetry;

import dev.plimsoll.runtime.loop.Threads;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;

/**
 * The threads that fetch metrics, a fixed number however many there are. Each kind of source has its own, and within it
 * metrics that answer never queue behind those that are new, nor these behind those that fail.
 */
final class RefreshPools implements AutoCloseable {
    /** How a metric's last refresh went. */
    enum Health {
        ANSWERING(16),
        NEW(8),
        FAILING(4);

        private final int threads;

        Health(int threads) {
            this.threads = threads;
        }
    }

    private record Queue(Class<? extends MetricQuery> source, Health health) {}

    private final Map<Queue, ExecutorService> pools = new ConcurrentHashMap<>();

    void execute(MetricFeed feed, Runnable refresh) {
        pools.computeIfAbsent(
                        new Queue(feed.query().getClass(), feed.health()),
                        queue -> Threads.pool("metric", queue.health().threads))
                .execute(refresh);
    }

    @Override
    public void close() {
        pools.values().forEach(ExecutorService::shutdownNow);
    }
}
