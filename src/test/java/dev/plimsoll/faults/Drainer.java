package dev.plimsoll.faults;

import static dev.plimsoll.testing.Eventually.eventually;
import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.ApiException;
import dev.plimsoll.cluster.ObjectRef;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.TestCluster;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Keeps trying to delete and to evict pods that are always busy, and replaces those that go. */
final class Drainer implements AutoCloseable {
    private static final int PODS = 2;

    private final TestCluster cluster;
    private final Facts facts;
    private final int port = Ports.reserve();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final List<String> targets = new ArrayList<>();
    private int made;
    private int rounds;

    Drainer(TestCluster cluster, Vertx vertx, Facts facts) {
        this.cluster = cluster;
        this.facts = facts;
        vertx.createHttpServer()
                .requestHandler(request -> request.response().end("jobs_in_flight 3\n"))
                .listen(port, Ports.LOOPBACK);
    }

    /** Where every worker reports its jobs. */
    int port() {
        return port;
    }

    void start() {
        var unused = thread.scheduleWithFixedDelay(
                this::round, 0, Rules.seconds(0.25).toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Complete once a new pod runs and both ways to remove it have been tried. The first denial writes a mark. */
    CompletableFuture<Void> tryNewPod() {
        return CompletableFuture.runAsync(
                () -> {
                    ObjectRef ref = create();
                    eventually(() -> assertThat(running(cluster.get(ref))).isTrue());
                    List.of(true, false).forEach(evict -> gone(ref, evict));
                },
                thread);
    }

    /** Returns once no attempt that began earlier is under way. */
    void awaitAttempts() {
        CompletableFuture.runAsync(() -> {}, thread).join();
    }

    private ObjectRef create() {
        String name = "worker-" + ++made;
        ObjectNode pod = cluster.create(pod(name).label("app", "worker").on(World.BYSTANDER));
        targets.add(name);
        return cluster.ref(pod);
    }

    private static boolean running(JsonNode pod) {
        return pod.at("/status/phase").asText().equals("Running");
    }

    private void round() {
        try {
            while (targets.size() < PODS) {
                create();
            }
            boolean evict = rounds++ % 2 == 0;
            targets.removeIf(name -> gone(ResourceType.POD.named("default", name), evict));
        } catch (ApiException apiServerIsAway) {
            // The next round tries again.
        }
    }

    private boolean gone(ObjectRef ref, boolean evict) {
        Optional<ObjectNode> pod = cluster.api().find(ref).filter(found -> !Rules.leaving(found));
        if (pod.isPresent() && running(pod.get())) {
            facts.attempted(ref.name(), Instant.now());
            try {
                if (evict) {
                    ObjectNode eviction =
                            ref.skeleton().put("apiVersion", "policy/v1").put("kind", "Eviction");
                    cluster.api().send("POST", ref.path() + "/eviction", Api.JSON, eviction, Api.TIMEOUT);
                } else {
                    cluster.api().send("DELETE", ref.path(), Api.JSON, null, Api.TIMEOUT);
                }
            } catch (ApiException denied) {
                return false;
            }
        }
        return pod.isEmpty();
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
