package dev.plimsoll.feature.guard.probe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.decide.guard.PodLoad;
import io.vertx.core.buffer.Buffer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class LoadReaderTest {
    private static final PodLoad IDLE = new PodLoad.Idle();

    static Stream<Arguments> prometheus() {
        return Stream.of(
                Arguments.of("# HELP jobs 7\njobs 0\njobs_total 9\nmy_jobs 9\nother NaN\n", IDLE),
                Arguments.of("jobs{q=\"a\"} 2 1767225600000\njobs{q=\"b\",} 1e0", new PodLoad.Busy(3)),
                Arguments.of("\uFEFFjobs 1\r\n\r\n  jobs\t{q=\"é\"}\t0.5\r\n", new PodLoad.Busy(1.5)),
                Arguments.of("jobs{q=\"} 0 \\\" \\\\\"} 4 # {trace=\"x\"} 9\n# EOF\n", new PodLoad.Busy(4)),
                Arguments.of("jobs +Inf\n", new PodLoad.Busy(Double.POSITIVE_INFINITY)),
                Arguments.of("jobs{q=\"a\"} NaN\njobs{q=\"b\"} 2\n", new PodLoad.Busy(2)),
                Arguments.of("jobs{q=\"a\"} NaN\njobs{q=\"b\"} 0\n", new PodLoad.Unknown("jobs is NaN")),
                Arguments.of("jobs -Inf\n", new PodLoad.Unknown("jobs is -Infinity")),
                Arguments.of("jobs\n", new PodLoad.Unknown("jobs is not a number")),
                Arguments.of("jobs 0,5\n", new PodLoad.Unknown("jobs is not a number")),
                Arguments.of("jobs{q=\"a} 0\n", new PodLoad.Unknown("jobs is not a number")),
                Arguments.of("<html>jobs 0</html>", PodLoad.absent("jobs")),
                Arguments.of("", PodLoad.absent("jobs")));
    }

    @ParameterizedTest
    @MethodSource
    void prometheus(String reply, PodLoad expected) {
        assertEveryChunking(() -> new PrometheusTextReader("jobs"), reply, expected);
    }

    static Stream<Arguments> uniffle() {
        String reply = "{\"metrics\":[{\"name\":\"other\",\"labelValues\":[\"apps\"],\"value\":\"Infinity\"},"
                + "{\"value\":%s,\"labelNames\":[],\"name\":\"apps\"},{\"name\":\"apps\",\"value\":9}],\"timeStamp\":1}";
        return Stream.of(
                Arguments.of(reply.formatted("2.7"), new PodLoad.Busy(2)),
                Arguments.of("\uFEFF" + reply.formatted("0.9"), IDLE),
                Arguments.of(reply.formatted("\"Infinity\""), new PodLoad.Busy(Double.POSITIVE_INFINITY)),
                Arguments.of(reply.formatted("\"-Infinity\""), new PodLoad.Unknown("apps is -Infinity")),
                Arguments.of(reply.formatted("\"NaN\""), new PodLoad.Unknown("apps is NaN")),
                Arguments.of(reply.formatted("NaN"), new PodLoad.Unknown("apps is NaN")),
                Arguments.of(reply.formatted("null"), new PodLoad.Unknown("apps is not a number")),
                Arguments.of(
                        reply.formatted("0").replace(":1}", ":"), new PodLoad.Unknown("its reply is not valid JSON")),
                Arguments.of("apps 0\n", new PodLoad.Unknown("its reply is not valid JSON")),
                Arguments.of("{\"metrics\":[]}", PodLoad.absent("apps")));
    }

    @ParameterizedTest
    @MethodSource
    void uniffle(String reply, PodLoad expected) {
        assertEveryChunking(() -> new UniffleJsonReader("apps"), reply, expected);
    }

    @Test
    void aLongLineIsReadAndAnEndlessOneIsNotKept() {
        assertThat(read(new PrometheusTextReader("jobs"), "jobs{" + "a=\"\\\"\",".repeat(20_000) + "} 1", 8192))
                .isEqualTo(new PodLoad.Busy(1));
        assertThat(read(new PrometheusTextReader("jobs"), "jobs 0\n" + "x".repeat(300_000), 8192))
                .isEqualTo(new PodLoad.Unknown("its reply has a line of over 256 KiB"));
    }

    private static void assertEveryChunking(Supplier<LoadReader> reader, String reply, PodLoad expected) {
        for (int size = 1; size <= reply.length() + 1; size++) {
            assertThat(read(reader.get(), reply, size))
                    .as("in chunks of " + size)
                    .isEqualTo(expected);
        }
    }

    private static PodLoad read(LoadReader reader, String reply, int chunkSize) {
        Buffer whole = Buffer.buffer(reply);
        for (int at = 0; at < whole.length(); at += chunkSize) {
            reader.feed(whole.getBuffer(at, Math.min(at + chunkSize, whole.length())));
        }
        return reader.finish();
    }
}
