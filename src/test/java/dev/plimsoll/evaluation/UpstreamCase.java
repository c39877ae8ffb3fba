package dev.plimsoll.evaluation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.Manifest;
import dev.plimsoll.cluster.Manifests;
import dev.plimsoll.testing.Upstream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

    void check(JsonNode report) {
        switch (input.getFileName().toString()) {
            case "matching.yaml" ->
                assertThat(Policies.matches(report)).as(toString()).hasSameSizeAs(objects());
            case "non-matching.yaml" ->
                assertThat(Policies.matches(report)).as(toString()).isEmpty();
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
