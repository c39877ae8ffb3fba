package dev.plimsoll.placement;

import static dev.plimsoll.testing.Eventually.eventually;
import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.Api;
import dev.plimsoll.cluster.NodeInfo;
import dev.plimsoll.cluster.ObjectRef;
import dev.plimsoll.cluster.PodInfo;
import dev.plimsoll.cluster.ResourceType;
import dev.plimsoll.plan.Outcome;
import dev.plimsoll.plan.Step;
import dev.plimsoll.plan.StepRunner;
import dev.plimsoll.testing.Part;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The example policy on built-in metrics, with the real scheduler. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PlacementIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with(Part.SCHEDULER_WITH_EXTENDER, Part.METRICS);

    private static final ObjectRef POLICY = TasPolicy.TYPE.named("default", "cool-nodes");
    private static final String FEATURES = "--features=placement";
    private static Replica plimsoll;

    @BeforeAll
    static void serve() {
        plimsoll = cluster.serve(FEATURES, "--max-extender-body=1Mi", "--default-policy=default/cool-nodes");
    }

    @BeforeEach
    void reset() {
        cluster.deleteAll(ResourceType.POD, "default");
        cluster.deleteAll(ResourceType.NODE, "");
        cluster.apply(Path.of("examples/cool-nodes.yaml"));
    }

    private static void nodeAt(String name, int percent) {
        cluster.setUsage(name, percent + "%", "1Gi");
        cluster.create(node(name, "32", "128Gi"));
    }

    private static void awaitStatus(String message) {
        eventually(() ->
                assertThat(cluster.get(POLICY).at("/status/message").asText()).isEqualTo(message));
    }

    private static NodeInfo info(String node) {
        return NodeInfo.of(cluster.node(node));
    }

    @Test
    void aBurstSpreadsOverNearlyEqualNodes() {
        IntStream.range(0, 10).forEach(i -> nodeAt("even-" + i, 10 + i));
        nodeAt("even-hot", 83);
        awaitStatus("dontschedule is violated by even-hot");
        cluster.stop(Part.SCHEDULER_WITH_EXTENDER);
        IntStream.range(0, 100).forEach(i -> cluster.create(pod("burst-" + i).requests("1", "64Mi")));
        cluster.start(Part.SCHEDULER_WITH_EXTENDER);
        eventually(() -> assertThat(cluster.pods("default", "")).allMatch(PodInfo::occupiesNode));
        Map<String, Long> perNode =
                cluster.pods("default", "").stream().collect(groupingBy(PodInfo::nodeName, counting()));
        System.out.println("pods on each node: " + new TreeMap<>(perNode));
        assertThat(perNode)
                .doesNotContainKey("even-hot")
                .allSatisfy((node, pods) -> assertThat(pods).isLessThanOrEqualTo(25));
    }

    @Test
    void aPendingPodCausesNoRetryLoopWhileReadingsChange() {
        IntStream.range(0, 400).parallel().forEach(i -> nodeAt("hot-" + i, 82));
        eventually(() -> assertThat(
                        cluster.get(POLICY).at("/status/violations/0/count").asInt())
                .isEqualTo(400));
        double before = plimsoll.metric("plimsoll_extender_seconds_count");
        cluster.create(pod("waiting").label(Policy.POD_LABEL, "cool-nodes"));
        eventually(() -> assertThat(cluster.pods("default", "").get(0).whyUnscheduled())
                .contains("400 cool-nodes: node_cpu_percent > 80"));
        Random random = new Random(1);
        for (int round = 0; round < 10; round++) {
            IntStream.range(0, 400).forEach(i -> cluster.setUsage("hot-" + i, (81 + random.nextInt(4)) + "%", "1Gi"));
            Calls.awaitPasses(plimsoll, 2);
        }
        assertThat(plimsoll.metric("plimsoll_extender_seconds_count") - before).isBetween(1.0, 4.0);
    }

    /** Last, as it stops the replica that the others share. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aRestartWritesNothingAndCleansUpAfterWhatWasDeletedMeanwhile() {
        nodeAt("kept", 90);
        nodeAt("mild", 10);
        cluster.patch(ResourceType.NODE.named("mild"), "{metadata: {labels: {cool-nodes: theirs}}}");
        ObjectNode tainting = cluster.apply("""
                apiVersion: telemetry.intel.com/v1alpha1
                kind: TASPolicy
                metadata: {name: everyone, namespace: plimsoll-system, annotations: {plimsoll.dev/taint: "true"}}
                spec: {strategies: {dontschedule: {rules: [{metricname: node_cpu_percent, operator: GreaterThan, target: 80}]}}}
                """);
        nodeAt("third", 10);
        awaitStatus("deschedule is violated by kept; dontschedule is violated by kept");
        eventually(() -> assertThat(info("kept"))
                .matches(node ->
                        node.hasTaint("plimsoll.dev/hot") && node.labels().containsKey("cool-nodes")));
        List<ObjectNode> before = cluster.api().list(ResourceType.NODE, "", "");

        plimsoll.stop();
        Replica second = cluster.serve(FEATURES).awaitLeading();
        Calls.awaitPasses(second, 5);
        assertThat(cluster.api().list(ResourceType.NODE, "", "")).isEqualTo(before);
        assertThat(second.metric("plimsoll_writes_total")).isZero();

        second.stop();
        cluster.delete(POLICY);
        cluster.delete(cluster.ref(tainting));
        Replica dry = cluster.serve(FEATURES, "--dry-run");
        eventually(
                () -> assertThat(dry.log()).contains("would patch Node kept: remove label cool-nodes, remove taint"));
        assertThat(cluster.api().list(ResourceType.NODE, "", "")).isEqualTo(before);

        dry.stop();
        cluster.serve(FEATURES);
        eventually(() -> assertThat(info("kept").labels()).doesNotContainKey("cool-nodes"));
        assertThat(info("kept").taints()).isEmpty();
        assertThat(info("mild").labels()).containsEntry("cool-nodes", "theirs");
    }

    @Test
    void aWriteNeverRevivesADeletedNodeNorLandsOnItsSuccessor() {
        nodeAt("fleeting", 10);
        Step stale = NodePatch.of(info("fleeting"), Map.of(), new TreeMap<>(Map.of("x", "y")), false)
                .orElseThrow();
        cluster.delete(stale.target());
        assertThat(new StepRunner(cluster.api()).run(stale).result()).isEqualTo(Outcome.Result.GONE);
        assertThat(cluster.exists(stale.target())).isFalse();
        nodeAt("fleeting", 10);
        assertThat(new StepRunner(cluster.api()).run(stale).done()).isFalse();
    }

    @Test
    void badCallsGetTheirCauseAndTheNextIsServed() throws IOException {
        String good = Calls.body("absent", "a");
        byte[] large = new byte[2 << 20];
        assertReply(plimsoll.post("/scheduler/filter", "{\"Pod\":"), 400, "not valid JSON");
        assertReply(plimsoll.post("/scheduler/prioritize", "{\"NodeNames\":[]}"), 400, "Pod is missing");
        assertReply(plimsoll.get("/scheduler/filter"), 405, "POST");
        assertReply(post("text/plain", HttpRequest.BodyPublishers.ofString(good)), 415, "Content-Type");
        assertReply(post(Api.JSON, HttpRequest.BodyPublishers.ofByteArray(large)), 413, "--max-extender-body");
        assertReply(
                post(Api.JSON, HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large))),
                413,
                "--max-extender-body");
        assertReply(
                post("application/json; charset=utf-8", HttpRequest.BodyPublishers.ofString(good)),
                200,
                "\"NodeNames\":[\"a\"]");
        assertThat(Calls.rejected(plimsoll, "absent", "a")).isEmpty();
    }

    private static HttpResponse<String> post(String type, HttpRequest.BodyPublisher body) {
        return plimsoll.send(HttpRequest.newBuilder(plimsoll.uri("/scheduler/filter"))
                .header("Content-Type", type)
                .POST(body));
    }

    private static void assertReply(HttpResponse<String> reply, int status, String text) {
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
        assertThat(reply.body()).contains(text);
        assertThat(reply.headers().firstValue("Content-Type")).contains(Api.JSON);
    }
}
