package dev.plimsoll.feature.evaluation;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.feature.evaluation.policy.PolicyKey;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.testing.TestCluster;
import dev.plimsoll.testing.Upstream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One input file of Sveltos's own tests, whose name is the expected result. */
record UpstreamCase(Path policy, Path input) {
    static List<UpstreamCase> all() throws IOException {
        try (Stream<Path> files = Files.walk(Upstream.upstream("sveltos/cases"))) {
            List<Path> paths = files.filter(Files::isRegularFile).sorted().toList();
            List<UpstreamCase> cases = paths.stream()
                    .filter(UpstreamCase::isPolicy)
                    .flatMap(policy -> paths.stream()
                            .filter(input -> input.getParent().equals(policy.getParent()) && !isPolicy(input))
                            .map(input -> new UpstreamCase(policy, input)))
                    .toList();
            assertThat(cases).isNotEmpty();
            return cases;
        }
    }

    private static boolean isPolicy(Path file) {
        return file.endsWith("eventsource.yaml") || file.endsWith("healthcheck.yaml");
    }

    List<ObjectNode> objects() {
        return Manifests.DEFAULT.read(input, false).stream()
                .map(Manifest::object)
                .toList();
    }

    /** Against a running controller whose reports are in that namespace. It leaves nothing behind. */
    void checkLive(TestCluster cluster, String namespace, UnaryOperator<ObjectNode> prepare) {
        List<ObjectNode> stored = objects().stream()
                .map(object -> createWithStatus(cluster, object))
                .toList();
        ObjectNode applied = cluster.apply(
                prepare.apply(Manifests.DEFAULT.read(policy, false).get(0).object()));
        PolicyKey id = Policies.id(applied);
        eventually(() -> check(cluster.get(id.reportIn(namespace))));
        cluster.delete(id.ref());
        eventually(() -> assertThat(List.of(id.ref(), id.reportIn(namespace))).noneMatch(cluster::exists));
        stored.forEach(object -> cluster.delete(cluster.ref(object)));
    }

    /** The samples were never sent to an API server, so what it would refuse or change is mended. */
    private static ObjectNode createWithStatus(TestCluster cluster, ObjectNode object) {
        object.withObjectProperty("metadata").remove(List.of("uid", "resourceVersion", "finalizers"));
        object.withObjectProperty("spec").remove(List.of("clusterIP", "clusterIPs"));
        if (object.path("kind").asText().equals("Deployment") && !object.has("status")) {
            // A server never omits the status, and the script has no answer for an empty one.
            object.putObject("status").put("availableReplicas", 1);
        }
        if (object.at("/status/availableReplicas").isInt()) {
            object.withObjectProperty("status")
                    .put("replicas", object.at("/spec/replicas").asInt())
                    .put("readyReplicas", object.at("/status/availableReplicas").asInt());
        }
        cluster.createNamespace(object.at("/metadata/namespace").asText("default"));
        ObjectNode created = cluster.create(object);
        return object.has("status")
                ? cluster.patchStatus(cluster.ref(created), "{\"status\": " + object.path("status") + "}")
                : created;
    }

    void check(JsonNode report) {
        // Every cluster has this Service, on port 443.
        List<String> matches = Policies.matches(report).stream()
                .filter(name -> !name.equals("kubernetes"))
                .toList();
        switch (input.getFileName().toString()) {
            case "matching.yaml" -> assertThat(matches).as(toString()).hasSameSizeAs(objects());
            case "non-matching.yaml" -> assertThat(matches).as(toString()).isEmpty();
            case "healthy.yaml" ->
                assertThat(Policies.healths(report))
                        .as(toString())
                        .isEqualTo(input.endsWith("nodes/healthy.yaml") ? List.of() : List.of("Healthy"));
            case "progressing.yaml" ->
                assertThat(Policies.healths(report)).as(toString()).containsExactly("Progressing");
            case "degraded.yaml" ->
                assertThat(Policies.healths(report)).as(toString()).containsExactly("Degraded");
            default -> throw new IllegalStateException("no expectation for " + input);
        }
    }
}
