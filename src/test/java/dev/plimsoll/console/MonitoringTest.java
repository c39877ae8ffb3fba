package dev.plimsoll.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.manifest.Bundled;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.Cli;
import dev.plimsoll.testing.Installed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link ExplainIT} holds the manual's list of metrics against those of a running Plimsoll. */
class MonitoringTest {
    @Test
    void queriesNameOnlyDocumentedMetrics() throws IOException {
        assertThat(Stream.concat(
                        Monitoring.dashboardQueries().stream(), Monitoring.rules().findValuesAsText("expr").stream()))
                .isNotEmpty()
                .allSatisfy(query -> assertThat(Monitoring.metricsIn(query))
                        .isNotEmpty()
                        .isSubsetOf(Monitoring.documentedMetrics()));
    }

    @Test
    void everyAlertLinksToItsRunbookEntry() {
        assertThat(Monitoring.rules().findParents("alert")).isNotEmpty().allSatisfy(rule -> {
            String name = rule.path("alert").asText();
            assertThat(rule.at("/annotations/runbook").asText())
                    .isEqualTo("docs/monitoring.md#" + name.toLowerCase(Locale.ROOT));
            assertThat(Monitoring.manual().lines()).contains("### " + name);
        });
    }

    @Test
    void promtoolAcceptsEveryQueryAndSeesTheAlertsFire(@TempDir Path folder) throws IOException {
        Path promtool = Installed.program("promtool");
        ObjectNode dashboard = Json.object();
        ArrayNode asRules = dashboard
                .putArray("groups")
                .addObject()
                .put("name", "dashboard")
                .putArray("rules");
        Monitoring.dashboardQueries()
                .forEach(query -> asRules.addObject()
                        .put("record", "panel_" + asRules.size())
                        .put("expr", query.replace("$__rate_interval", "5m")));
        Files.writeString(folder.resolve("dashboard.json"), dashboard.toString());
        Files.writeString(folder.resolve("rules.json"), Monitoring.rules().toString());
        Files.copy(Path.of("src/test/resources/monitoring/alerts-test.yaml"), folder.resolve("test.yaml"));

        Cli.program(promtool, "check", "rules", "rules.json", "dashboard.json")
                .in(folder)
                .run()
                .ok();
        Cli.program(promtool, "test", "rules", "test.yaml").in(folder).run().ok();
    }

    @Test
    void theServiceMonitorFindsTheService() {
        JsonNode monitor = Bundled.manifests("kubernetes/monitoring/service-monitor.yaml")
                .get(0)
                .object();
        JsonNode service =
                Bundled.manifests("kubernetes/base/service.yaml").get(0).object();
        assertThat(Json.strings(service.at("/metadata/labels")))
                .containsAllEntriesOf(Json.strings(monitor.at("/spec/selector/matchLabels")));
        assertThat(service.at("/spec/ports").findValuesAsText("name"))
                .contains(monitor.at("/spec/endpoints/0/port").asText());
    }
}
