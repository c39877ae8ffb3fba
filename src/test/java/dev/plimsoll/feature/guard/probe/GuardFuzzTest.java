package dev.plimsoll.feature.guard.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.decide.guard.Guard;
import dev.plimsoll.decide.guard.GuardFixtures;
import dev.plimsoll.decide.guard.PodLoad;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.testing.Fuzz;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class GuardFuzzTest {
    private static final String SECRET = "hunter2";

    private static PodLoad read(LoadReader reader, List<byte[]> chunks) {
        chunks.forEach(chunk -> reader.feed(Buffer.buffer(chunk)));
        return reader.finish();
    }

    private static void assertReadAlikeAndNeverQuoted(Supplier<LoadReader> reader, byte[] reply) {
        PodLoad load = read(reader.get(), List.of(reply));
        // Jackson forgives a stray comma at the edge of a chunk.
        if (!load.equals(new PodLoad.Unknown("its reply is not valid JSON"))) {
            assertThat(read(reader.get(), Fuzz.chunks(reply))).isEqualTo(load);
        }
        assertThat(load.toString()).doesNotContain(SECRET);
    }

    @Test
    void prometheusText() {
        Fuzz.bytes(
                List.of("# TYPE jobs gauge\njobs{q=\"" + SECRET + "\\\"\"} 2 17\njobs 1e0\nother " + SECRET + "\n"),
                List.of("jobs", "+Inf", "0x1p3", "1d", SECRET),
                reply -> assertReadAlikeAndNeverQuoted(() -> new PrometheusTextReader("jobs"), reply));
    }

    @Test
    void uniffleJson() {
        Fuzz.bytes(
                List.of("{\"metrics\":[{\"name\":\"" + SECRET
                        + "\",\"value\":\"NaN\"},{\"name\":\"jobs\",\"labelNames\":[],\"value\":2.0}]}"),
                List.of("Infinity", "-INF", "[[", "{}", SECRET),
                reply -> assertReadAlikeAndNeverQuoted(() -> new UniffleJsonReader("jobs"), reply));
    }

    @Test
    void onlyANegativeSeriesCancelsOneThatShowsWork() {
        Fuzz.text(
                List.of("jobs{q=\"b\"} 0\nother 1\n"),
                List.of("jobs", "NaN"),
                rest -> assertThat(read(
                                new PrometheusTextReader("jobs"),
                                List.of(("jobs{q=\"a\"} 1\n" + rest.replace("-", "")).getBytes(UTF_8))))
                        .isInstanceOf(PodLoad.Busy.class));
    }

    @Test
    void aGuardIsRefusedOrItsSelectorCanBeApplied() {
        ObjectNode sample = (ObjectNode) YamlText.parse("""
                spec:
                  selector:
                    matchLabels: {app: worker}
                    matchExpressions: [{key: tier, operator: In, values: [a, b]}, {key: spare, operator: DoesNotExist}]
                  probe: {port: 8080, path: /metrics, metric: jobs, format: Prometheus}
                  maxWait: 1h
                """, "sample");
        Fuzz.trees(List.of(sample), object -> {
            Guard guard = Guard.of(object, GuardFixtures.LONGEST_WAIT);
            boolean selected = guard.selects(Map.of("app", "worker", "tier", "a"), Map.of());
            if (object.at("/spec/selector").equals(sample.at("/spec/selector"))) {
                assertThat(selected).isTrue();
            }
        });
    }
}
