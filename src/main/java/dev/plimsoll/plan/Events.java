package dev.plimsoll.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hashing;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.ApiException;
import dev.plimsoll.cluster.ObjectRef;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.cluster.Settings;
import dev.plimsoll.cluster.Threads;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Kubernetes Events, the record of recent decisions. They are written in the background, and dropped in a flood. */
@ApplicationScoped
public class Events {
    /** The label, with the feature's name as its value, that finds Plimsoll's Events. */
    public static final String LABEL = "plimsoll.dev/event-source";

    private static final int BACKLOG = 1000;
    private static final int LONGEST_MESSAGE = 1024;

    /** The reason is a stable CamelCase word. */
    public record Event(ObjectRef subject, String subjectUid, boolean warning, String reason, String message) {}

    private final Api api;
    private final Writer writer;
    private final Settings settings;
    private final Clock clock;
    private final ExecutorService sender = new ThreadPoolExecutor(
            0,
            1,
            30,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(BACKLOG),
            Threads.named("events"),
            new ThreadPoolExecutor.DiscardPolicy());
    private final Cache<Event, Boolean> standing = CacheBuilder.newBuilder()
            .maximumSize(10_000)
            .expireAfterWrite(Duration.ofMinutes(10))
            .build();

    public Events(Api api, Writer writer, Settings settings, Clock clock) {
        this.api = api;
        this.writer = writer;
        this.settings = settings;
        this.clock = clock;
    }

    /** Something that just happened. */
    public void happened(String source, Event event) {
        if (settings.writes()) {
            Instant now = clock.instant();
            sender.execute(() -> write(source, event, ref(event, now.toString()), now));
        }
    }

    /** A lasting state. Call it at every pass: it is written again only after the cluster has let the Event expire. */
    public void holds(String source, Event event) {
        if (settings.writes() && standing.asMap().putIfAbsent(event, true) == null) {
            sender.execute(() -> {
                ObjectRef ref = ref(event, "");
                try {
                    if (api.find(ref).isEmpty()) {
                        write(source, event, ref, clock.instant());
                    }
                } catch (ApiException e) {
                    if (!e.forbidden()) {
                        standing.invalidate(event);
                    }
                }
            });
        }
    }

    private static ObjectRef ref(Event event, String salt) {
        String digest =
                Hashing.sha256().hashString(event + salt, UTF_8).toString().substring(0, 24);
        String namespace = event.subject().namespace();
        // The API server keeps Events of cluster-scoped objects in "default".
        return ResourceType.EVENT.named(namespace.isEmpty() ? "default" : namespace, "plimsoll." + digest);
    }

    private void write(String source, Event event, ObjectRef ref, Instant at) {
        String time = at.truncatedTo(ChronoUnit.SECONDS).toString();
        ObjectRef subject = event.subject();
        ObjectNode body = ref.skeleton()
                .put("type", event.warning() ? "Warning" : "Normal")
                .put("reason", event.reason())
                .put("message", Ascii.truncate(event.message(), LONGEST_MESSAGE, "..."))
                .put("firstTimestamp", time)
                .put("lastTimestamp", time)
                .put("count", 1);
        body.withObject("/metadata/labels").put(LABEL, source);
        body.putObject("source").put("component", "plimsoll");
        body.putObject("involvedObject")
                .put("apiVersion", subject.type().apiVersion())
                .put("kind", subject.type().kind())
                .put("namespace", subject.namespace())
                .put("name", subject.name())
                .put("uid", event.subjectUid());
        writer.ensureOnAnyReplica("events", Plan.of(new Step.Create(ref, body, event.reason())), Api.TIMEOUT);
    }

    @PreDestroy
    void close() {
        sender.shutdownNow();
    }
}
