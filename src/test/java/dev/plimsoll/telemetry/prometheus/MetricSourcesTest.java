package dev.plimsoll.telemetry.prometheus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.MetricSource;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.Reading;
import dev.plimsoll.model.meta.Parsed;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MetricSourcesTest {
    private static Parsed<MetricSource.Spec> source(String metrics) {
        return MetricSources.parse(YamlText.parse(
                "{metadata: {name: s}, spec: {prometheus: {url: 'http://p.invalid'}, metrics: " + metrics + "}}",
                "source"));
    }

    @Test
    void aPartialReplyShowsInStatus() {
        Map<String, Reading> readings = Map.of("a", new Reading(BigDecimal.ONE, Instant.EPOCH, true));
        Metric metric = new Metric(
                "m",
                "MetricSource s",
                Metric.Phase.KNOWN,
                readings,
                Duration.ofMinutes(3),
                PodEffect.NONE,
                "",
                List.of("store b is down"),
                List.of("it may be partial"));

        MetricSource.Status status = MetricSources.status(
                        source("[{name: m, query: up}]"),
                        ClusterSnapshot.empty(Instant.EPOCH).with(metric),
                        null)
                .orElseThrow();

        assertThat(status.conditions().get(0).reason()).isEqualTo("Incomplete");
        assertThat(status.conditions().get(0).message()).isEqualTo("m: it may be partial");
        assertThat(status.metrics())
                .containsExactly(new MetricSource.MetricStatus("m", 1, 0, List.of("store b is down")));
    }

    private static String problem(String prometheus, String history) {
        return MetricSources.parse(YamlText.parse(
                        "{metadata: {name: s}, spec: {prometheus: {url: 'http://p.invalid', " + prometheus
                                + "}, history: {" + history + "}}}",
                        "source"))
                .problem();
    }

    @Test
    void headersParametersAndLabelsAreCheckedWithoutQuotingThem() {
        assertThat(problem("headers: {X-Scope-OrgID: a}", "matchLabels: {cluster: 'a\"b'}"))
                .isEmpty();
        assertThat(problem("headers: {X-Key: \"a\\r\\nHost: b\"}", ""))
                .isEqualTo("spec.prometheus.headers: X-Key must be one line of at most 16384 ASCII characters");
        assertThat(problem("headers: {'a b': c}", "")).startsWith("spec.prometheus.headers: a name is not");
        assertThat(problem("headers: {Content-Length: '0'}", "")).endsWith("Content-Length is set by Plimsoll");
        assertThat(problem("parameters: {query: up}", ""))
                .isEqualTo("spec.prometheus.parameters: query is set by Plimsoll");
        assertThat(problem("", "matchLabels: {'a}': b}")).startsWith("spec.history.matchLabels: ");
    }

    @Test
    void aBadSourceIsInvalidAndNamesTheField() {
        assertThat(source("[" + "{name: m, query: up},".repeat(501) + "]").problem())
                .isEqualTo("spec.metrics: lists 501 metrics, and the limit is 500");
        assertThat(source("[{name: " + "m".repeat(254) + ", query: up}]").problem())
                .startsWith("spec.metrics[0].name: must be at most 253");
        assertThat(source("[]").problem()).isEqualTo("spec.metrics: lists no metric");
        assertThat(source("[{name: m, query: up}, {name: m, query: up}]").problem())
                .startsWith("spec.metrics[1].name:");
        assertThat(source("[{name: m, query: ' '}]").problem()).isEqualTo("spec.metrics[0].query: is empty");
    }
}
