package dev.plimsoll.history;

import dev.plimsoll.model.history.UsageHistory;
import dev.plimsoll.model.text.Names;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** What the history shows to Prometheus. */
final class HistoryMetrics {
    private static final Logger LOG = Logger.getLogger(HistoryMetrics.class);

    final Counter readFailures;
    final Counter backfillFailures;
    final Counter checkpointFailures;
    private final AtomicInteger workloads = new AtomicInteger();
    private final AtomicInteger containers = new AtomicInteger();
    private final AtomicInteger crowded = new AtomicInteger();

    HistoryMetrics(MeterRegistry meters, Supplier<Number> storedBytes) {
        gauge(meters, "workloads", "Workloads that have a history", workloads::get);
        gauge(meters, "containers", "Containers that have a history", containers::get);
        gauge(meters, "crowded.namespaces", "Namespaces with more containers than there is room for", crowded::get);
        gauge(meters, "stored.bytes", "The size of the stored history", storedBytes);
        readFailures = meters.counter("plimsoll.history.failures", "step", "read");
        backfillFailures = meters.counter("plimsoll.history.failures", "step", "backfill");
        checkpointFailures = meters.counter("plimsoll.history.failures", "step", "checkpoint");
    }

    private static void gauge(MeterRegistry meters, String name, String description, Supplier<Number> value) {
        Gauge.builder("plimsoll.history." + name, value)
                .description(description)
                .register(meters);
    }

    void show(UsageHistory history) {
        workloads.set(history.workloads().size());
        containers.set(history.workloads().values().stream()
                .mapToInt(workload -> workload.containers().size())
                .sum());
    }

    void crowded(Set<String> namespaces) {
        if (crowded.getAndSet(namespaces.size()) == 0 && !namespaces.isEmpty()) {
            LOG.warnf("history: too many containers to keep them all, in %s", Names.few(namespaces));
        }
    }
}
