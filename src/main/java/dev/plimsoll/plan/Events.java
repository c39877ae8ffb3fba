package dev.plimsoll.plan;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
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
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jboss.logging.Logger;

/** Kubernetes Events, the record of recent decisions. They are written in the background, and dropped in a flood. */
@ApplicationScoped
public class Events {
    /** The label, with the feature's name as its value, that finds Plimsoll's Events. */
    public static final String LABEL = "plimsoll.dev/event-source";

    private static final Logger LOG = Logger.getLogger(Events.class);
    private static final ResourceType NEWER_EVENT = new ResourceType("events.k8s.io", "v1", "Event", "events", true);
    private static final DateTimeFormatter MICROSECONDS =
            new DateTimeFormatterBuilder().appendInstant(6).toFormatter(Locale.ROOT);
    private static final int BACKLOG = 1000;
    private static final int LONGEST_MESSAGE = 1024;

    /** The reason is a stable CamelCase word. */
    public record Event(ObjectRef subject, String subjectUid, boolean warning, String reason, String message) {}

    private final Api api;
    private final Writer writer;
    private final Settings settings;
    private final Clock clock;
    private final Supplier<ResourceType> type;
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
        // Both APIs store the same Events, and Sveltos's role for its agent grants only the newer one.
        type = Suppliers.memoize(
                () -> !api.may("create", ResourceType.EVENT, "", "") && api.may("create", NEWER_EVENT, "", "")
                        ? NEWER_EVENT
                        : ResourceType.EVENT);
    }

    /** Something that just happened. */
    public void happened(String source, Event event) {
        if (settings.writes()) {
            Instant now = clock.instant();
            sender.execute(() -> {
                try {
                    write(source, event, ref(event, now.toString()), now);
                } catch (ApiException e) {
                    LOG.warnf("could not record the Event %s: %s", event.reason(), e.getMessage());
                }
            });
        }
    }

    /** A lasting state. Call it at every pass: it is written again only after the cluster has let the Event expire. */
    public void holds(String source, Event event) {
        if (settings.writes() && standing.asMap().putIfAbsent(event, true) == null) {
            sender.execute(() -> {
                try {
                    ObjectRef ref = ref(event, "");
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

    private ObjectRef ref(Event event, String salt) {
        String digest =
                Hashing.sha256().hashString(event + salt, UTF_8).toString().substring(0, 24);
        String namespace = event.subject().namespace();
        // The API server keeps Events of cluster-scoped objects in "default".
        return type.get().named(namespace.isEmpty() ? "default" : namespace, "plimsoll." + digest);
    }

    private void write(String source, Event event, ObjectRef ref, Instant at) {
        boolean newer = ref.type().equals(NEWER_EVENT);
        ObjectRef subject = event.subject();
        ObjectNode body = ref.skeleton()
                .put("type", event.warning() ? "Warning" : "Normal")
                .put("reason", event.reason())
                .put(newer ? "note" : "message", Ascii.truncate(event.message(), LONGEST_MESSAGE, "..."));
        if (newer) {
            body.put("eventTime", MICROSECONDS.format(at))
                    .put("action", event.reason())
                    .put("reportingController", "plimsoll.dev/plimsoll")
                    .put("reportingInstance", "plimsoll");
        } else {
            String time = at.truncatedTo(ChronoUnit.SECONDS).toString();
            body.put("firstTimestamp", time).put("lastTimestamp", time).put("count", 1);
            body.putObject("source").put("component", "plimsoll");
        }
        body.withObject("/metadata/labels").put(LABEL, source);
        body.putObject(newer ? "regarding" : "involvedObject")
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
