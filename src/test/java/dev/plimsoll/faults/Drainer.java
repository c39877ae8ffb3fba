package dev.plimsoll.faults;

import static dev.plimsoll.testing.Eventually.eventually;
import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.TestCluster;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Keeps trying to delete and to evict pods that are always busy, and replaces those that go. */
final class Drainer implements AutoCloseable {
    private static final int PODS = 2;

    private final TestCluster cluster;
    private final Facts facts;
    private final int port = Ports.reserve();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private final List<String> targets = new ArrayList<>();
    private final Set<String> seenRunning = new HashSet<>();
    private final AtomicInteger made = new AtomicInteger();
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
                    ObjectRef ref = newPod();
                    targets.add(ref.name());
                    List.of(true, false).forEach(evict -> attempt(ref, evict));
                },
                thread);
    }

    /** A running pod that only the caller tries to remove. */
    ObjectRef newPod() {
        ObjectRef ref = create();
        eventually(() -> assertThat(running(cluster.get(ref))).isTrue());
        return ref;
    }

    /** Tries to delete and to evict the pod, side by side. Gives the two refusals; one that passed is empty. */
    List<String> refusals(ObjectRef ref) {
        CompletableFuture<String> deletion = CompletableFuture.supplyAsync(() -> attempt(ref, false));
        String eviction = attempt(ref, true);
        return List.of(deletion.join(), eviction);
    }

    private ObjectRef create() {
        return cluster.ref(cluster.create(
                pod("worker-" + made.incrementAndGet()).label("app", "worker").on(World.BYSTANDER)));
    }

    private static boolean running(JsonNode pod) {
        return pod.at("/status/phase").asText().equals("Running");
    }

    private void round() {
        try {
            while (targets.size() < PODS) {
                targets.add(create().name());
            }
            boolean evict = rounds++ % 2 == 0;
            targets.removeIf(name -> gone(ResourceType.POD.named("default", name), evict));
            seenRunning.retainAll(targets);
        } catch (ApiException apiServerIsAway) {
            // The next round tries again.
        }
    }

    /** A pod is left alone in the round in which it starts: no real one has work before the API server's caches know of it. */
    private boolean gone(ObjectRef ref, boolean evict) {
        Optional<ObjectNode> pod = cluster.api().find(ref).filter(found -> !Rules.leaving(found));
        if (pod.isPresent() && running(pod.get()) && !seenRunning.add(ref.name())) {
            attempt(ref, evict);
        }
        return pod.isEmpty();
    }

    /** The refusal, or empty. */
    private String attempt(ObjectRef ref, boolean evict) {
        facts.attempted(ref.name(), Instant.now());
        try {
            if (evict) {
                ObjectNode eviction =
                        ref.skeleton().put("apiVersion", "policy/v1").put("kind", "Eviction");
                cluster.api().send("POST", ref.path() + "/eviction", Api.JSON, eviction, Rules.seconds(40));
            } else {
                cluster.api().send("DELETE", ref.path(), Api.JSON, null, Rules.seconds(40));
            }
            return "";
        } catch (ApiException denied) {
            return denied.getMessage();
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
