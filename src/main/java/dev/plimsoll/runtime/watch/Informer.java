package dev.plimsoll.runtime.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.MoreExecutors;
import dev.plimsoll.model.Backoff;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.runtime.kube.ServerJson;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one {@link Watch} fed by listing and then watching. Each object is reduced as it arrives, and the next is not
 * read until then. fabric8's informer holds a whole page in memory, and hides a watch that it cannot resume.
 *
 * <p>Its steps run one at a time, and it holds no thread between them.
 */
final class Informer<T, R> {
    private static final Logger LOG = Logger.getLogger(Informer.class);
    private static final Backoff RETRIES = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(3));

    /** After this many tries a new list shows whether the kind, the right or the server has gone. */
    private static final int RESUME_ATTEMPTS = 4;

    private static final int SHORTEST_WATCH_SECONDS = 300;
    private static final int NORMAL_CLOSURE = 1000;

    /** How objects are read: as what, where their metadata is, and what is kept of them. */
    record Reading<T, R>(Class<T> as, Function<T, ObjectMeta> metadata, Function<T, @Nullable R> reduce) {}

    private final Api api;
    private final ResourceType type;
    private final Watches.Scope scope;
    private final Reading<T, R> reading;
    private final ScheduledExecutorService timer;
    private final Executor steps;
    private final Watch<R> watch = new Watch<>(() -> submit(this::list));

    private String resourceVersion = "";
    private int failures;
    private int failedResumes;
    private @Nullable EventStream stream;
    private @Nullable Future<?> scheduled;

    Informer(
            Api api,
            ResourceType type,
            Watches.Scope scope,
            Reading<T, R> reading,
            ScheduledExecutorService timer,
            Executor workers) {
        this.api = api;
        this.type = type;
        this.scope = scope;
        this.reading = reading;
        this.timer = timer;
        steps = MoreExecutors.newSequentialExecutor(workers);
    }

    Watch<R> watch() {
        var unused = watch.closed().thenRun(() -> steps.execute(this::disconnect));
        return watch;
    }

    /** Whatever a step dies of, the cache may have missed a change, so it is listed again. */
    private void submit(Runnable step) {
        steps.execute(() -> {
            try {
                if (!watch.closed().isDone()) {
                    step.run();
                }
            } catch (RuntimeException | Error e) {
                failed(e);
            }
        });
    }

    private void list() {
        Set<String> listed = new HashSet<>();
        resourceVersion = api.forEach(type, scope.namespace(), scope.selectors(), reading.as(), object -> {
            if (watch.closed().isDone()) {
                throw new IllegalStateException("the watch was closed");
            }
            listed.add(store(object, true));
        });
        Sets.difference(watch.records().keySet(), listed).forEach(gone -> watch.set(gone, null));
        if (watch.state() != Watch.State.SYNCED) {
            failures = 0;
        }
        enter(Watch.State.SYNCED, "");
        failedResumes = 0;
        resume();
    }

    private void resume() {
        int seconds = ThreadLocalRandom.current().nextInt(SHORTEST_WATCH_SECONDS, 2 * SHORTEST_WATCH_SECONDS);
        Map<String, String> query = new HashMap<>(scope.selectors());
        query.put("watch", "true");
        query.put("allowWatchBookmarks", "true");
        query.put("resourceVersion", resourceVersion);
        query.put("timeoutSeconds", String.valueOf(seconds));
        try {
            EventStream opened = new EventStream();
            opened.socket = api.openSocket(type.path(scope.namespace()) + Api.query(query), opened);
            stream = opened;
            // The server should have ended it by then; a dead connection says nothing.
            later(Duration.ofSeconds(seconds).plus(Api.TIMEOUT).toMillis(), () -> interrupted(0));
        } catch (ApiException e) {
            interrupted(e.code());
        }
    }

    /** A role that may list but not watch, and a kind that cannot be watched, are polled by these retries. */
    private void interrupted(int code) {
        disconnect();
        boolean resumable = !Set.of(403, 404, 405, 410).contains(code) && ++failedResumes <= RESUME_ATTEMPTS;
        retry(resumable ? this::resume : this::list);
    }

    private void failed(Throwable failure) {
        disconnect();
        if (watch.closed().isDone()) {
            return;
        }
        retry(this::list);
        if (!(failure instanceof ApiException refusal)) {
            enter(Watch.State.FAILING, failure.toString());
        } else if (refusal.notFound()) {
            enter(Watch.State.NOT_SERVED, "");
        } else {
            enter(
                    refusal.forbidden() ? Watch.State.FORBIDDEN : Watch.State.FAILING,
                    String.valueOf(refusal.getMessage()));
        }
    }

    private void retry(Runnable step) {
        later(RETRIES.after(++failures).toMillis(), step);
    }

    private void later(long millis, Runnable step) {
        EventStream during = stream;
        scheduled = timer.schedule(() -> submitDuring(during, step), millis, TimeUnit.MILLISECONDS);
    }

    /** What a stream that has been given up still brings is ignored. */
    private void submitDuring(@Nullable EventStream expected, Runnable step) {
        submit(() -> {
            if (stream == expected) {
                step.run();
            }
        });
    }

    private void disconnect() {
        if (scheduled != null) {
            scheduled.cancel(false);
        }
        if (stream != null && stream.socket != null) {
            stream.socket.sendClose(NORMAL_CLOSURE, null);
        }
        stream = null;
    }

    private void enter(Watch.State state, String why) {
        Watch.State before = watch.state();
        if (!watch.enter(state, why)) {
            return;
        }
        if (!why.isEmpty()) {
            LOG.warnf("cannot watch %s, and will keep trying: %s", type.qualifiedPlural(), why);
        } else if (state == Watch.State.NOT_SERVED) {
            LOG.infof("%s is not served; waiting for it", type.qualifiedPlural());
        } else if (before != Watch.State.LOADING) {
            LOG.infof("watching %s", type.qualifiedPlural());
        }
    }

    /** Gives the object's key. */
    private String store(T object, boolean present) {
        ObjectMeta metadata = reading.metadata().apply(object);
        String key = metadata.getNamespace() == null
                ? metadata.getName()
                : metadata.getNamespace() + "/" + metadata.getName();
        try {
            watch.set(key, present ? reading.reduce().apply(object) : null);
        } catch (RuntimeException e) {
            LOG.errorf(e, "cannot take in %s %s", type.qualifiedPlural(), key);
        }
        return key;
    }

    private void receive(String event) {
        try (JsonParser parser = ServerJson.MAPPER.createParser(event)) {
            String change = "";
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String field = parser.currentName();
                parser.nextToken();
                if (field.equals("type")) {
                    change = parser.getText();
                } else if (!field.equals("object")) {
                    parser.skipChildren();
                } else if (change.equals("ERROR")) {
                    JsonNode status = ServerJson.MAPPER.readTree(parser);
                    interrupted(status.path("code").asInt());
                } else {
                    apply(change, ServerJson.MAPPER.readValue(parser, reading.as()));
                }
            }
        } catch (IOException e) {
            throw new ApiException("an event of the watch cannot be read", e);
        }
    }

    private void apply(String change, T object) {
        switch (change) {
            case "ADDED", "MODIFIED" -> store(object, true);
            case "DELETED" -> store(object, false);
            case "BOOKMARK" -> {}
            default -> throw new ApiException("an event of the watch has no known type", null);
        }
        resourceVersion = reading.metadata().apply(object).getResourceVersion();
        failures = 0;
        failedResumes = 0;
    }

    private final class EventStream implements WebSocket.Listener {
        private @Nullable WebSocket socket;

        @Override
        public void onMessage(WebSocket from, String event) {
            submitDuring(this, () -> {
                receive(event);
                from.request();
            });
        }

        @Override
        public void onMessage(WebSocket from, ByteBuffer event) {
            onMessage(from, UTF_8.decode(event).toString());
        }

        @Override
        public void onClose(WebSocket from, int code, String reason) {
            submitDuring(this, () -> interrupted(0));
        }

        @Override
        public void onError(WebSocket from, Throwable error) {
            submitDuring(this, () -> interrupted(0));
        }
    }
}
