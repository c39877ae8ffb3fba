package dev.plimsoll.cli.install;

import static dev.plimsoll.testing.Eventually.eventually;
import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;

/** The main job in small, for tests of how Plimsoll is run: two nodes, and the example policy that tells them apart. */
record HotNode(TestCluster cluster) {
    static final String POLICY = "cool-nodes";

    void addNodes() {
        cluster.create(node("hot"));
        cluster.create(node("cool"));
        heat();
    }

    ObjectNode addPolicy() {
        return cluster.apply(Manifests.DEFAULT
                .read(Path.of("examples/cool-nodes.yaml"), false)
                .get(0)
                .object());
    }

    void heat() {
        cluster.setUsage("hot", "95%", "0");
    }

    void coolDown() {
        cluster.setUsage("hot", "5%", "0");
    }

    boolean labelled() {
        return cluster.node("hot").at("/metadata/labels").has(POLICY);
    }

    void awaitLabelled(boolean expected) {
        eventually(() -> assertThat(labelled()).as("the hot node is labelled").isEqualTo(expected));
    }

    static HttpResponse<String> filter(Replica replica) {
        ObjectNode request = Json.object()
                .set("Pod", pod("new").label("telemetry-policy", POLICY).get());
        request.putArray("NodeNames").add("hot").add("cool");
        return replica.post("/scheduler/filter", request.toString());
    }

    /** The nodes that the extender lets through. */
    static List<String> allowedBy(Replica replica) {
        HttpResponse<String> response = filter(replica);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        JsonNode reply = YamlText.parse(response.body(), "the reply");
        assertThat(reply.path("Error").asText()).isEmpty();
        return reply.path("NodeNames").valueStream().map(JsonNode::asText).toList();
    }

    /** Until a replica has had every chance to write. */
    static void awaitPasses(Replica replica) {
        String passes = "plimsoll_pass_seconds_count";
        double before = replica.metric(passes, "\"placement\"");
        eventually(() -> assertThat(replica.metric(passes, "\"placement\"")).isGreaterThan(before + 5));
    }
}
