package dev.plimsoll.feature.evaluation;

import static dev.plimsoll.feature.evaluation.Policies.configMap;
import static dev.plimsoll.feature.evaluation.Policies.healthCheck;
import static dev.plimsoll.feature.evaluation.Policies.matches;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.testing.Cli;
import dev.plimsoll.testing.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class EvaluateIT {
    /** Each costs a process, so {@link FileEvaluationTest} runs the rest. */
    @Test
    void upstreamsCasesGiveTheirExpectedResults() throws IOException {
        List<UpstreamCase> all = UpstreamCase.all();
        for (UpstreamCase each : List.of(all.get(0), all.get(all.size() - 1))) {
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
    @Tag("native")
    void everyPartOfASelectorAndEveryLibraryWorks() {
        ObjectNode check = healthCheck("all", """
        {group: '', version: v1, kind: ConfigMap, labelFilters: [{key: a, operation: Has}],
         selector: {matchExpressions: [{key: a, operator: In, values: [b]}]},
         evaluateCEL: [{name: r, rule: "resource.metadata.name.matches('^o.e$') && timestamp(resource.data.at) > timestamp(0)"}]}""", """
        function evaluate()
          local json = require("json")
          local message = json.toYAML(json.fromYAML("a: [1]")) .. json.encode({os.date("!%b %Y", 0)})
          return {resources = {{resource = resources[1], status = "Healthy", message = message}}}
        end""");
        ObjectNode object = Policies.labelled(configMap("a", "one", "{at: '2026-01-01T00:00:00Z'}"), "a", "b");

        Result result = Cli.plimsoll("evaluate", "-f", "-", "-o", "json")
                .stdin(check + "\n---\n" + object)
                .run()
                .ok();

        assertThat(result.json().at("/items/0/spec/resourceStatuses/0/message").asText())
                .contains("- 1")
                .endsWith("[\"Jan 1970\"]");
    }

    @Test
    @Tag("native")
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
