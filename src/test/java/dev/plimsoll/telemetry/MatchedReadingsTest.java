package dev.plimsoll.telemetry;

import static dev.plimsoll.testing.TestNode.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.NodeInfo;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchedReadingsTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final NodeDirectory NODES = new NodeDirectory(List.of(
            NodeInfo.of(node("a").address("192.0.2.1").get()),
            NodeInfo.of(node("b").address("2001:db8::2").get())));

    private static Sample sample(String subject, int value) {
        return new Sample(subject, BigDecimal.valueOf(value), null);
    }

    @ParameterizedTest
    @CsvSource({"a,a", "A:9100,a", "192.0.2.1:9100,a", "[2001:db8::2]:9100,b", "2001:db8::2,b"})
    void findsANodeByNameOrAddress(String subject, String node) {
        assertThat(MatchedReadings.of("m", List.of(sample(subject, 1)), NODES, false, NOW)
                        .readings())
                .containsOnlyKeys(node);
    }

    @Test
    void reportsSeriesThatMatchNoNodeOrShareOne() {
        MatchedReadings matched = MatchedReadings.of(
                "m",
                List.of(sample("a", 1), sample("192.0.2.1", 2), sample("b", 3), sample("ghost", 4)),
                NODES,
                false,
                NOW);
        assertThat(matched.readings()).containsOnlyKeys("b");
        assertThat(matched.notes())
                .containsExactly(
                        "series that match no node: ghost", "nodes with several series, of which none counts: a");
    }

    @Test
    void theCustomMetricsApiKeepsItsLastItem() {
        assertThat(MatchedReadings.of("m", List.of(sample("a", 1), sample("a", 2)), NODES, true, NOW)
                        .readings()
                        .get("a")
                        .value())
                .isEqualTo("2");
    }

    @Test
    void aLyingSourceGivesNoReading() {
        MatchedReadings matched = MatchedReadings.of(
                "m",
                List.of(new Sample("a", null, NOW), new Sample("b", BigDecimal.ONE, NOW.plusSeconds(3600))),
                NODES,
                false,
                NOW);
        assertThat(matched.readings()).isEmpty();
        assertThat(matched.notes())
                .containsExactly(
                        "discarded readings that are not a finite number: a",
                        "discarded readings that are dated in the future: b");
    }
}
