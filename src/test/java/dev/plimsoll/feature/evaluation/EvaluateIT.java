package dev.plimsoll.feature.evaluation;

import static dev.plimsoll.feature.evaluation.Policies.configMap;
import static dev.plimsoll.feature.evaluation.Policies.healthCheck;
import static dev.plimsoll.feature.evaluation.Policies.matches;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.testing.Cli;
import dev.plimsoll.testing.Result;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class EvaluateIT {
    @Test
    void upstreamsCasesGiveTheirExpectedResults() throws IOException {
        for (UpstreamCase each : UpstreamCase.all()) {
            each.check(Cli.plimsoll(
                            "evaluate",
                            "-f",
                            each.policy().toString(),
                            "-f",
                            each.input().toString(),
                            "-o",
                            "json")
                    .run()
                    .ok()
                    .json()
                    .at("/items/0"));
        }
    }

    @Test
    void printsTheOtherReportsWhenAPolicyFails() {
        Result result = Cli.plimsoll(
                        "evaluate",
                        "-f",
                        Path.of("examples/evaluation").toAbsolutePath().toString(),
                        "-f",
                        "-",
                        "--kubernetes-version=v1.34.1+k3s1")
                .stdin(healthCheck(
                                "endless",
                                "",
                                "\nfunction evaluate() while true do pcall(function() while true do end end) end end")
                        .toString())
                .run()
                .expect(1);
        assertThat(result.stderr()).contains("HealthCheck endless: spec.evaluateHealth: line 2");
        assertThat(result.stdout()).contains("kind: List");
        assertThat(Manifests.parse(result.stdout(), "stdout"))
                .map(Manifest::object)
                .satisfiesExactly(
                        report -> assertThat(report.at("/spec/match").booleanValue())
                                .isTrue(),
                        report -> assertThat(report.at("/spec/resourceStatuses/0/message")
                                        .asText())
                                .isEqualTo("1 of 3 replicas are available"),
                        report -> assertThat(matches(report)).containsExactly("web"));
    }

    @Test
    void inputWithoutAPolicyIsBadInput() {
        assertThat(Cli.plimsoll("evaluate", "-f", "-")
                        .stdin(configMap("a", "b", "{}").toString())
                        .run()
                        .expect(2)
                        .stderr())
                .contains("no Classifier");
    }
}
