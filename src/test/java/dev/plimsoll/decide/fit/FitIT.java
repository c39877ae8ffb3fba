package dev.plimsoll.decide.fit;

import static dev.plimsoll.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.sandbox.controlplane.SchedulerConfig;
import dev.plimsoll.testing.Part;
import dev.plimsoll.testing.TestCluster;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Compares the model with the real kube-scheduler on seeded random clusters. {@code -Dplimsoll.fitClusters=N} tries more.
 *
 * <p>A binding shows only one of the nodes that passed the filters. So most pods are sent to an extender, which is told
 * all such nodes, and refuses them so that the cluster stays as it is.
 */
class FitIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with().bare();

    private static final int CLUSTERS = Integer.getInteger("plimsoll.fitClusters", 3);
    private static final int NODES = 12;
    private static final int RUNNING_PODS = 30;
    private static final int PODS_TO_BIND = 12;
    private static final int PODS_TO_FILTER = 120;

    private final Map<String, Set<String>> passedByPod = new ConcurrentHashMap<>();
    private final Set<Filter> decisive = EnumSet.noneOf(Filter.class);
    private final List<NodeInfo> nodes = new ArrayList<>();
    private Fit fit;
    private int bound;

    @Test
    void theSchedulerBindsWhatTheModelAcceptsAndNothingElse() throws IOException {
        RandomObjects.NAMESPACES.forEach(name -> cluster.apply(
                "{apiVersion: v1, kind: Namespace, metadata: {name: %1$s, labels: {team: %1$s}}}".formatted(name)));
        HttpServer extender = HttpServer.create(Ports.address(Ports.reserve()), 0);
        extender.createContext("/filter", this::recordAndRefuse);
        extender.start();
        try {
            for (int seed = 1; seed <= CLUSTERS; seed++) {
                RandomObjects random = new RandomObjects(seed);
                populate(random);
                // Only now, so that its cache is complete.
                startScheduler(extender.getAddress().getPort());
                bindOneByOne(random, seed);
                filterMany(random, seed);
                cluster.stop(Part.SCHEDULER);
            }
        } finally {
            extender.stop(0);
        }
        assertThat(decisive).as("the filters that alone rejected some node").isEqualTo(EnumSet.allOf(Filter.class));
        assertThat(bound).as("the pods bound").isBetween(1, CLUSTERS * PODS_TO_BIND - 1);
    }

    /** The model's snapshot is wrong about some pods, and assumptions put that right. */
    private void populate(RandomObjects random) {
        RandomObjects.NAMESPACES.forEach(namespace -> cluster.deleteAll(ResourceType.POD, namespace));
        cluster.deleteAll(ResourceType.NODE, "");
        nodes.clear();
        ClusterSnapshot snapshot = ClusterSnapshot.empty(Instant.EPOCH);
        for (int i = 0; i < NODES; i++) {
            nodes.add(NodeInfo.of(cluster.create(random.node("node-" + i))));
            snapshot = snapshot.with(nodes.get(i));
        }
        List<Runnable> assumptions = new ArrayList<>();
        for (int i = 0; i < RUNNING_PODS; i++) {
            NodeInfo node = random.any(nodes);
            ObjectNode stored = cluster.create(on(node, random.pod("running-" + i, 8)));
            PodInfo pod = PodInfo.of(stored);
            if (random.chance(10)) {
                cluster.delete(pod.ref());
                assumptions.add(() -> fit = fit.without(pod));
            } else if (random.chance(15)) {
                on(random.any(nodes), stored);
                assumptions.add(() -> fit = fit.moving(PodInfo.of(stored), node));
            } else if (random.chance(10)) {
                stored.setAll(cluster.patchStatus(pod.ref(), "status: {phase: Succeeded}"));
            } else if (random.chance(10)) {
                // With no kubelet it stays terminating.
                cluster.api().send("DELETE", pod.ref().path(), Api.JSON, null, Api.TIMEOUT);
                stored.setAll(cluster.get(pod.ref()));
            }
            snapshot = snapshot.with(PodInfo.of(stored));
        }
        fit = Fit.of(snapshot);
        assumptions.forEach(Runnable::run);
    }

    private void bindOneByOne(RandomObjects random, int seed) {
        for (int i = 0; i < PODS_TO_BIND; i++) {
            ObjectNode object = cluster.create(random.pod("bind-" + i, 15));
            PodInfo pod = PodInfo.of(object);
            eventually(() -> assertThat(PodInfo.of(cluster.get(pod.ref()))).matches(FitIT::tried));
            String chosen = PodInfo.of(cluster.get(pod.ref())).nodeName();
            PodFit model = fit.check(pod);
            String what = describe(seed, object, model);
            if (chosen.isEmpty()) {
                assertThat(accepted(model)).as(what).isEmpty();
                cluster.delete(pod.ref());
            } else {
                if (model.doubts().isEmpty()) {
                    assertThat(accepted(model)).as(what).contains(chosen);
                }
                fit = fit.placing(pod, NodeInfo.of(cluster.node(chosen)));
                bound++;
            }
        }
    }

    private void filterMany(RandomObjects random, int seed) {
        passedByPod.clear();
        List<ObjectNode> pods = IntStream.range(0, PODS_TO_FILTER)
                .mapToObj(i -> random.pod("filter-" + i, 25))
                .map(pod -> {
                    pod.withObject("/spec/containers/0/resources/limits").put("telemetry/scheduling", "1");
                    return cluster.create(pod);
                })
                .toList();
        eventually(() -> assertThat(cluster.pods("", "")).allMatch(FitIT::tried));
        for (ObjectNode object : pods) {
            PodInfo pod = PodInfo.of(object);
            PodFit model = fit.check(pod);
            Set<String> passed = passedByPod.getOrDefault(pod.name(), Set.of());
            if (model.doubts().isEmpty()) {
                assertThat(accepted(model))
                        .as(() -> describe(seed, object, model))
                        .isEqualTo(passed);
                nodes.stream()
                        .map(model::rejections)
                        .filter(all -> all.size() == 1)
                        .forEach(decisive::addAll);
            } else {
                assertThat(accepted(model))
                        .as(() -> describe(seed, object, model))
                        .isSubsetOf(passed);
            }
        }
    }

    private Set<String> accepted(PodFit model) {
        return nodes.stream().filter(model::fits).map(NodeInfo::name).collect(toSet());
    }

    private String describe(int seed, ObjectNode pod, PodFit model) {
        StringBuilder text = new StringBuilder("seed " + seed + "\n");
        nodes.forEach(node ->
                text.append(node.labels()).append(model.rejections(node)).append('\n'));
        return text + YamlText.of(pod.at("/metadata/labels")) + YamlText.of(pod.path("spec"));
    }

    private static boolean tried(PodInfo pod) {
        return !pod.nodeName().isEmpty() || !pod.whyUnscheduled().isEmpty();
    }

    private static ObjectNode on(NodeInfo node, ObjectNode pod) {
        pod.withObject("/spec").put("nodeName", node.name());
        return pod;
    }

    private static void startScheduler(int extenderPort) {
        cluster.controlPlane()
                .startScheduler(
                        SchedulerConfig.stock(cluster.kubeconfig()) + """
                extenders:
                  - urlPrefix: http://%s:%d
                    filterVerb: filter
                    nodeCacheCapable: true
                    httpTimeout: 60s
                    managedResources: [{name: telemetry/scheduling, ignoredByScheduler: true}]
                """.formatted(Ports.LOOPBACK, extenderPort));
    }

    private void recordAndRefuse(HttpExchange exchange) throws IOException {
        try (exchange) {
            JsonNode call = Json.MAPPER.readTree(exchange.getRequestBody().readAllBytes());
            passedByPod.put(
                    call.at("/Pod/metadata/name").asText(),
                    call.path("NodeNames").valueStream().map(JsonNode::asText).collect(toSet()));
            byte[] reply = "{\"NodeNames\": []}".getBytes(UTF_8);
            // A reply in two packets would wait 40 ms for an acknowledgement on a connection that is kept open.
            exchange.getResponseHeaders().set("Connection", "close");
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
        }
    }
}
