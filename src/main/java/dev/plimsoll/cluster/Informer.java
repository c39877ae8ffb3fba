package dev.plimsoll.cluster;

import com.google.common.base.Throwables;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps one {@link Watch} fed: whenever fabric8's informer gives up, it says why and starts another. */
final class Informer<T extends HasMetadata, R> {
    private static final Logger LOG = Logger.getLogger(Informer.class);
    private static final long PAGE_SIZE = 250;
    private static final long FIRST_RETRY_MILLIS = 250;
    private static final long LAST_RETRY_MILLIS = 3000;
    private static final int SECONDS_TO_RESUME = 5;

    private final String name;
    private final Informable<T> source;
    private final Supplier<T> blank;
    private final Function<T, @Nullable R> reduce;
    private final ScheduledExecutorService timer;
    private final Watch<R> watch = new Watch<>();
    private volatile @Nullable SharedIndexInformer<T> running;
    private long retryMillis = FIRST_RETRY_MILLIS;

    Informer(
            String name,
            Informable<T> source,
            Supplier<T> blank,
            Function<T, @Nullable R> reduce,
            ScheduledExecutorService timer) {
        this.name = name;
        this.source = source.withLimit(PAGE_SIZE);
        this.blank = blank;
        this.reduce = reduce;
        this.timer = timer;
    }

    Watch<R> open() {
        var unused = watch.closed().thenRun(this::stop);
        timer.execute(this::start);
        return watch;
    }

    private synchronized void start() {
        if (watch.closed().isDone()) {
            return;
        }
        SharedIndexInformer<T> informer = source.runnableInformer(0);
        informer.removeNamespaceIndex()
                .itemStore(new CompactStore<T>(watch.keys(), (key, object) -> store(informer, key, object), blank))
                .exceptionHandler((started, error) -> {
                    // Not on the informer's own thread, which may hold its locks.
                    timer.execute(() -> failed(informer, started, error));
                    return false;
                });
        running = informer;
        informer.start().thenRunAsync(() -> started(informer), timer);
    }

    private synchronized void started(SharedIndexInformer<T> informer) {
        if (informer.equals(running)) {
            retryMillis = FIRST_RETRY_MILLIS;
            enter(Watch.State.SYNCED, "");
            supervise(informer, 0);
        }
    }

    /**
     * fabric8 tries to resume a broken watch for ever and tells nobody, whatever its reconnect limit. Listing again
     * shows whether the kind, the right or the server has gone.
     */
    private synchronized void supervise(SharedIndexInformer<T> informer, int secondsDown) {
        if (!informer.equals(running)) {
            return;
        }
        if (secondsDown >= SECONDS_TO_RESUME) {
            stop();
            start();
        } else {
            var unused = timer.schedule(
                    () -> supervise(informer, informer.isWatching() ? 0 : secondsDown + 1), 1, TimeUnit.SECONDS);
        }
    }

    private synchronized void failed(SharedIndexInformer<T> informer, boolean started, Throwable error) {
        if (!informer.equals(running)) {
            return;
        }
        boolean listed = !started && informer.lastSyncResourceVersion() != null;
        stop();
        Optional<KubernetesClientException> refusal = Throwables.getCausalChain(error).stream()
                .filter(cause -> cause instanceof KubernetesClientException e && e.getCode() > 0)
                .map(KubernetesClientException.class::cast)
                .findFirst();
        int code = refusal.map(KubernetesClientException::getCode).orElse(0);
        String why = refusal.map(KubernetesClientException::getStatus)
                .map(status -> status.getMessage())
                .orElseGet(() -> String.valueOf(Throwables.getRootCause(error).getMessage()));
        if (listed && (code == 403 || code == 404 || code == 405)) {
            // A role that may list but not watch, or a kind that cannot be watched: the retries poll it.
            enter(Watch.State.SYNCED, "");
        } else if (code == 404) {
            enter(Watch.State.NOT_SERVED, "");
        } else {
            enter(code == 403 ? Watch.State.FORBIDDEN : Watch.State.FAILING, why);
        }
        var unused = timer.schedule(this::start, retryMillis, TimeUnit.MILLISECONDS);
        retryMillis = Math.min(2 * retryMillis, LAST_RETRY_MILLIS);
    }

    private void enter(Watch.State state, String why) {
        Watch.State before = watch.state();
        if (!watch.enter(state, why)) {
            return;
        }
        if (!why.isEmpty()) {
            LOG.warnf("cannot watch %s, and will keep trying: %s", name, why);
        } else if (state == Watch.State.NOT_SERVED) {
            LOG.infof("%s is not served; waiting for it", name);
        } else if (before != Watch.State.LOADING) {
            LOG.infof("watching %s", name);
        }
    }

    private void store(SharedIndexInformer<T> informer, String key, @Nullable T object) {
        // A stopped informer still finishes its list, which may be older than what its successor has stored.
        if (!informer.equals(running)) {
            return;
        }
        try {
            watch.set(key, object == null ? null : reduce.apply(object));
        } catch (RuntimeException e) {
            LOG.errorf(e, "cannot take in %s %s", name, key);
        }
    }

    private synchronized void stop() {
        if (running != null) {
            running.stop();
            running = null;
        }
    }
}
