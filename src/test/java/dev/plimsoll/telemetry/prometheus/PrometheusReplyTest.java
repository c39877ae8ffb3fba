package dev.plimsoll.telemetry.prometheus;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.telemetry.QueryResult;
import dev.plimsoll.telemetry.Sample;
import dev.plimsoll.telemetry.SourceException;
import dev.plimsoll.testing.Fuzz;
import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrometheusReplyTest {
    private static final String VECTOR =
            "{\"status\":\"success\",\"data\":{\"resultType\":\"vector\",\"result\":[%s]}}";
    private static final String SERIES = """
            {"metric":{"instance":"10.0.0.1:9100","node":"a","status":"error"},"value":[1.5,"1.25e+01"]},\
            {"value":[1.5,"NaN"],"metric":{"instance":"b"}},{"metric":{},"histogram":[1,{"count":"2"}]}""";

    private static List<Sample> read(List<byte[]> chunks, int status) {
        PrometheusReply reply = new PrometheusReply(List.of("node", "instance"));
        chunks.forEach(reply::feed);
        return reply.finish(status).samples();
    }

    private static List<Sample> read(String body, int status) {
        return read(List.of(body.getBytes(UTF_8)), status);
    }

    private static List<Sample> readOrRefuse(byte[] body) {
        try {
            return read(List.of(body), 200);
        } catch (SourceException refusal) {
            throw new BadInputException(refusal.getMessage(), refusal);
        }
    }

    @Test
    void keepsEachSeriesNodeAndValue() {
        assertThat(read(VECTOR.formatted(SERIES), 200))
                .containsExactly(
                        new Sample("a", new BigDecimal("12.5"), null),
                        new Sample("b", null, null),
                        new Sample("", null, null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "warnings":["store b is down","another"]|store b is down
            "isPartial":true|isPartial is true
            "isPartial":false,"warnings":[],"infos":["a hint"]|''
            """)
    void keepsTheSourcesWordThatItIsPartial(String fields, String warning) {
        PrometheusReply reply = new PrometheusReply(List.of("node"));
        reply.feed(
                VECTOR.formatted(SERIES).replaceFirst("}$", "," + fields + "}").getBytes(UTF_8));
        QueryResult fetched = reply.finish(200);
        assertThat(fetched.warning()).isEqualTo(warning);
        assertThat(fetched.samples()).hasSize(3);
    }

    @Test
    void quotesOnlyPrometheussOwnErrors() {
        assertThatThrownBy(() -> read("{\"errorType\":\"bad_data\",\"error\":\"parse error\"}", 400))
                .hasMessage("Prometheus refused the query: parse error");
        assertThatThrownBy(() -> read("{\"error\":\"private\"}", 403))
                .hasMessageStartingWith("HTTP 403, not a query result");
        assertThatThrownBy(() -> read(VECTOR.formatted(SERIES).replace("]}}", ""), 200))
                .hasMessageContaining("not a query result");
        assertThatThrownBy(() -> read(VECTOR.replace("vector", "scalar").formatted("1,\"1\""), 200))
                .hasMessageContaining("instant vector");
        assertThatThrownBy(() -> read(VECTOR.formatted("{},".repeat(50_000) + "{}"), 200))
                .hasMessageContaining("over 50000 series");
    }

    @Test
    void aDamagedReplyIsRefusedOrReadsAlikeHoweverItIsCut() {
        Fuzz.bytes(List.of(VECTOR.formatted(SERIES)), List.of("[[", "{}", "+Inf"), reply -> {
            List<Sample> whole = readOrRefuse(reply);
            assertThat(read(Fuzz.chunks(reply), 200)).isEqualTo(whole);
        });
    }

    @Test
    void everyShapeIsRefusedOrGivesDatesThatCanBeCountedFrom() {
        Fuzz.trees(List.of((ObjectNode) YamlText.parse(VECTOR.formatted(SERIES), "sample")), reply -> {
            List<Sample> samples = readOrRefuse(Json.MAPPER.writeValueAsBytes(reply));
            assertThat(PrometheusQuery.dated(samples, samples))
                    .allMatch(sample -> sample.takenAt().toEpochMilli() >= 0);
        });
    }
}
