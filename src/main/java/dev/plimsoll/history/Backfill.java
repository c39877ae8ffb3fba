package dev.plimsoll.history;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.plimsoll.model.Backoff;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.history.UsageHistory;
import dev.plimsoll.model.history.Week;
import dev.plimsoll.model.text.Names;
import dev.plimsoll.runtime.loop.Threads;
import dev.plimsoll.telemetry.SourceException;
import dev.plimsoll.telemetry.prometheus.CadvisorReader;
import dev.plimsoll.telemetry.prometheus.HistorySource;
import io.micrometer.core.instrument.Counter;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Loads the past week from each MetricSource's server, one at a time and in the background. It loads again for namespaces
 * that are new, and for the latest hours while metrics.k8s.io gives nothing. For one thread.
 */
final class Backfill implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Backfill.class);

    /** A server with none of the series is asked a few times a day. */
    private static final Duration LONGEST_PAUSE = Duration.ofHours(6);

    private static final class Progress {
        final Set<String> namespaces = new HashSet<>();
        long untilHour;
        int failures;
        Instant notBefore = Instant.MIN;
        HistorySource.@Nullable Loading shown;
    }

    private record Running(
            String name, Progress progress, Set<String> namespaces, long hour, CompletableFuture<PastWeek> result) {}

    private final ExecutorService thread = Threads.pool("history-backfill", 1);
    private final Map<String, Progress> byRevision = new HashMap<>();
    private final Backoff afterFailure;
    private final Duration afterSuccess;
    private final Counter failures;
    private @Nullable Running running;

    Backfill(Duration afterFailure, Duration afterSuccess, Counter failures) {
        this.afterFailure = new Backoff(afterFailure, LONGEST_PAUSE);
        this.afterSuccess = afterSuccess;
        this.failures = failures;
    }

    /** @param fed whether the present hours come from metrics.k8s.io */
    void startNext(List<HistorySource> sources, ClusterSnapshot cluster, boolean fed, Runnable whenDone) {
        byRevision.keySet().retainAll(Lists.transform(sources, HistorySource::revision));
        long hour = Week.hourOf(cluster.now());
        for (HistorySource source : sources) {
            Progress progress = byRevision.computeIfAbsent(source.revision(), revision -> new Progress());
            if (running != null
                    || cluster.now().isBefore(progress.notBefore)
                    || cluster.pods().isEmpty()) {
                continue;
            }
            Set<String> present =
                    cluster.pods().values().stream().map(PodInfo::namespace).collect(Collectors.toSet());
            progress.namespaces.retainAll(present);
            progress.notBefore = cluster.now().plus(afterSuccess);
            if (!fed && !progress.namespaces.isEmpty() && hour > progress.untilHour) {
                int hours = (int) Math.min(Week.HOURS, hour - progress.untilHour + 1);
                start(source, progress, Set.copyOf(progress.namespaces), hours, cluster, whenDone);
            } else if (present.size() > progress.namespaces.size()) {
                present.removeAll(progress.namespaces);
                start(source, progress, present, Week.HOURS, cluster, whenDone);
            }
        }
    }

    private void start(
            HistorySource source,
            Progress progress,
            Set<String> namespaces,
            int hours,
            ClusterSnapshot cluster,
            Runnable whenDone) {
        if (progress.shown == null) {
            progress.shown = new HistorySource.Loading(false, "Loading", "the past week is being read");
        }
        CompletableFuture<PastWeek> result = CompletableFuture.supplyAsync(
                () -> PastWeek.read(source.reader().get(), cluster, namespaces::contains, hours, done -> {}), thread);
        running = new Running(source.name(), progress, namespaces, Week.hourOf(cluster.now()), result);
        var unused = result.whenComplete((week, failure) -> whenDone.run());
    }

    /** What a load that has just ended gave. */
    Optional<UsageHistory> collect(Instant now) {
        Running ended = running;
        if (ended == null || !ended.result.isDone()) {
            return Optional.empty();
        }
        running = null;
        Progress progress = ended.progress;
        PastWeek week;
        try {
            week = ended.result.join();
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof SourceException)) {
                LOG.errorf(e, "history: loading from MetricSource %s failed", ended.name);
            }
            failures.increment();
            tryLater(ended, "Failed", String.valueOf(Throwables.getRootCause(e).getMessage()), now);
            return Optional.empty();
        }
        if (!week.warnings().isEmpty()) {
            tryLater(ended, "Incomplete", Names.few(week.warnings()), now);
        } else if (week.history().workloads().isEmpty() && progress.namespaces.isEmpty()) {
            tryLater(ended, "NoSeries", "it has no " + CadvisorReader.MEMORY_SERIES + " of this cluster's pods", now);
        } else {
            progress.failures = 0;
            if (ended.namespaces.containsAll(progress.namespaces)) {
                progress.untilHour = ended.hour;
            }
            progress.namespaces.addAll(ended.namespaces);
            show(ended, new HistorySource.Loading(true, "Loaded", "the past week has been read"));
        }
        return Optional.of(week.history())
                .filter(history -> !history.workloads().isEmpty());
    }

    private void tryLater(Running ended, String reason, String message, Instant now) {
        ended.progress.notBefore = now.plus(afterFailure.after(++ended.progress.failures));
        show(ended, new HistorySource.Loading(false, reason, message));
    }

    private static void show(Running ended, HistorySource.Loading state) {
        if (!state.equals(ended.progress.shown)) {
            LOG.infof("history: MetricSource %s: %s", ended.name, state.message());
        }
        ended.progress.shown = state;
    }

    /** By each source's revision. */
    Map<String, HistorySource.Loading> states() {
        Map<String, HistorySource.Loading> states = new HashMap<>();
        byRevision.forEach((revision, progress) -> {
            if (progress.shown != null) {
                states.put(revision, progress.shown);
            }
        });
        return states;
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
