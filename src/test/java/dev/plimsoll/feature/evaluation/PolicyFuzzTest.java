package dev.plimsoll.feature.evaluation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.feature.evaluation.policy.KubernetesVersion;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.script.ScriptOptions;
import dev.plimsoll.testing.Fuzz;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PolicyFuzzTest {
    private static final String SELECTING = """
            apiVersion: lib.projectsveltos.io/v1beta1
            kind: EventSource
            metadata: {name: selecting}
            spec:
              resourceSelectors:
              - group: ""
                version: v1
                kind: Service
                namespace: default
                labelFilters: [{key: app, operation: Different, value: web}]
                selector:
                  matchLabels: {tier: front}
                  matchExpressions: [{key: zone, operator: NotIn, values: [a]}]
            """;

    @Test
    void aDamagedPolicyOrSelectorGivesAReportOrNamesItsFault() {
        List<Manifest> objects = Manifests.DEFAULT.read(Path.of("examples/evaluation/objects.yaml"), false);
        List<ObjectNode> policies = Stream.concat(
                        Manifests.parse(SELECTING, "sample").stream(),
                        Manifests.DEFAULT.read(Path.of("examples/evaluation/policies.yaml"), false).stream())
                .map(Manifest::object)
                .toList();
        Fuzz.trees(policies, policy -> {
            List<Manifest> all = new ArrayList<>(objects);
            all.addAll(Manifests.of(policy, "policy"));
            FileEvaluation result = FileEvaluation.of(
                    all, KubernetesVersion.parse("1.34.1"), "default", new ScriptOptions().limits(), line -> {});
            assertThat(result.reports().size() + result.failures().size()).isEqualTo(1);
        });
    }
}
