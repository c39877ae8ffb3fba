package dev.plimsoll.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.plimsoll.sandbox.controlplane.ControlPlane;
import dev.plimsoll.testing.Eventually;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Follows every version of every node and pod, with no gap, by a client of its own. */
final class History implements AutoCloseable {
    /** These two kinds are then watched in etcd itself, whose history outlasts the API server and can be compacted. */
    static final String API_SERVER_FLAG = "--watch-cache-sizes=nodes#0,pods#0";

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> KINDS = List.of("nodes", "pods");

    private final ControlPlane plane;
    private final HttpClient http;
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(KINDS.size());
    private final NavigableMap<Long, Change> unread = new ConcurrentSkipListMap<>();
    private final Map<String, Long> reached = new ConcurrentHashMap<>();
    private volatile String gap = "";

    /** It starts at the present, so open it before making any node or pod. */
    History(ControlPlane plane) {
        this.plane = plane;
        http = plane.trustingClient();
        for (String kind : KINDS) {
            reached.put(kind, revision());
            var unused = threads.scheduleWithFixedDelay(() -> follow(kind), 0, 100, TimeUnit.MILLISECONDS);
        }
    }

    private void follow(String kind) {
        HttpRequest watch = HttpRequest.newBuilder(
                        URI.create(plane.url() + "/api/v1/" + kind + "?watch=1&resourceVersion=" + reached.get(kind)))
                .header("Authorization", "Bearer " + plane.adminToken())
                .build();
        try (MappingIterator<JsonNode> events = JSON.readerFor(JsonNode.class)
                .readValues(http.send(watch, HttpResponse.BodyHandlers.ofInputStream())
                        .body())) {
            while (events.hasNextValue()) {
                JsonNode event = events.nextValue();
                String type = event.path("type").asText();
                if (type.matches("ADDED|MODIFIED|DELETED")) {
                    Change change = new Change(event.path("object"), type.equals("DELETED"), Instant.now());
                    unread.put(change.revision(), change);
                    reached.put(kind, change.revision());
                } else if (event.at("/object/code").asInt() == 410) {
                    gap = kind + ": " + event.at("/object/message").asText();
                }
            }
        } catch (IOException apiServerIsAway) {
            // The next round goes on from the same revision.
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    /** Hands over, in order, all that happened before a node and a pod that have just been written. */
    void drain(JsonNode node, JsonNode pod, Consumer<Change> reader) {
        long nodeRevision = node.at("/metadata/resourceVersion").asLong();
        long podRevision = pod.at("/metadata/resourceVersion").asLong();
        await().atMost(Eventually.LIMIT)
                .until(() ->
                        !gap.isEmpty() || (reached.get("nodes") >= nodeRevision && reached.get("pods") >= podRevision));
        assertThat(gap).as("a gap in the history").isEmpty();
        Map<Long, Change> complete = unread.headMap(Math.min(nodeRevision, podRevision), true);
        complete.values().forEach(reader);
        complete.clear();
    }

    long revision() {
        return etcd("range", "{\"key\": \"AA==\"}").at("/header/revision").asLong();
    }

    void compact() {
        etcd("compaction", "{\"revision\": " + revision() + ", \"physical\": true}");
    }

    private JsonNode etcd(String call, String body) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(plane.etcdUrl() + "/v3/kv/" + call))
                .version(HttpClient.Version.HTTP_1_1)
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        try {
            HttpResponse<String> reply = http.send(request, HttpResponse.BodyHandlers.ofString());
            assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
            return JSON.readTree(reply.body());
        } catch (IOException | InterruptedException e) {
            throw new AssertionError("etcd gave no answer to " + call, e);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
