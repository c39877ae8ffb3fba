package dev.plimsoll.replay;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.model.Size;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.simulate.Trace;
import dev.plimsoll.simulate.WorkloadTrace;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TraceReaderTest {
    private static final String CLEAN = Traces.csv(1, 8, (workload, at) -> "1,2,4,0." + (at + 1) + "25,1.5");
    private static final List<Float> CELLS = Traces.cells(Traces.read(CLEAN));
    private static final Instant START = Instant.parse("2026-03-02T09:50:00Z");

    private static String timed(String column, Function<Instant, Object> spelling) {
        return Pattern.compile("(?<=w0,)\\d+")
                .matcher(CLEAN.replace("minute", column))
                .replaceAll(minute -> spelling.apply(START.plusSeconds(60 * Long.parseLong(minute.group())))
                        .toString());
    }

    static Stream<String> savedForms() {
        return Stream.of(
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace(',', ';').replace('.', ','),
                CLEAN.replace(',', '\t'),
                CLEAN.replace(",", " , "),
                CLEAN.replaceAll("([^,\n]+)", "\"$1\""),
                CLEAN.replace("cpu_use", "CPU Use"),
                "Use by workload, December\n\n" + CLEAN + ",,,\n\n",
                CLEAN + "Total,140,8,16,32,3.8,12\n",
                CLEAN + "Average,,1,2,4,0.5,1.5\n",
                CLEAN + CLEAN,
                CLEAN.replace("replicas,", "").replace(",1,2,4,", ",2,4,"),
                CLEAN.replaceAll(",2,4,0\\.(\\d+),1.5", ",2000m,4Gi,$1m,1536Mi"),
                timed("minute", time -> time),
                timed("timestamp", time -> time.atOffset(ZoneOffset.ofHours(2))),
                timed("Time", time -> time.toString().replace('T', ' ').replace("Z", "")),
                timed("timestamp", Instant::getEpochSecond),
                timed("minute", Instant::toEpochMilli));
    }

    @Test
    void amountsAreCoresAndGibibytesForOnePod() {
        WorkloadTrace workload = Traces.read(CLEAN).workloads().get(0);

        assertThat(workload.requests(3)).isEqualTo(Size.of("2", "4Gi"));
        assertThat(workload.at(3, WorkloadTrace.CPU_USE)).isEqualTo(0.425f);
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void everySavedFormGivesTheSameTrace(String csv) {
        Trace trace = Traces.read(csv);

        assertThat(trace.step()).isEqualTo(Duration.ofMinutes(5));
        assertThat(trace.firstMinute()).isZero();
        assertThat(Traces.cells(trace)).isEqualTo(CELLS);
    }

    @Test
    void readsGzipAndUtf16AndNoticesAFileCutShort() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
            out.write(CLEAN.getBytes(UTF_8));
        }

        assertThat(Traces.cells(Traces.read(zipped.toByteArray()))).isEqualTo(CELLS);
        assertThat(Traces.cells(Traces.read(CLEAN.getBytes(UTF_16)))).isEqualTo(CELLS);
        assertThatThrownBy(() -> Traces.read(Arrays.copyOf(zipped.toByteArray(), zipped.size() - 20)))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("t.csv: cannot be read");
    }

    @Test
    void anEmptyUseIsUnknownAndOfTwoRowsTheHigherCounts() {
        WorkloadTrace workload = Traces.read(CLEAN.replace("w0,10,1,2,4,0.325", "w0,10,,,,NaN") + "w0,35,1,2,4,1.9,1\n")
                .workloads()
                .get(0);

        assertThat(workload.at(2, WorkloadTrace.CPU_USE)).isNaN();
        assertThat(workload.requests(2)).isEqualTo(Size.of("2", "4Gi"));
        assertThat(workload.at(7, WorkloadTrace.CPU_USE)).isEqualTo(1.9f);
        assertThat(workload.at(7, WorkloadTrace.MEMORY_USE)).isEqualTo(1.5f);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            w0,40,1,2,4,much,1        | t.csv:10: cpu_use: "much" is not a number
            w0,40,1,2,4,-1,1          | t.csv:10: cpu_use: "-1" is not a number
            w0,40,1,2,4294967296,1,1  | t.csv:10: memory_request: "4294967296" is not a number of GiB
            w0,40,1,2,"1,024Mi",1,1   | t.csv:10: memory_request: in "1,024Mi" the comma may mark thousands
            w0,40,1.5,2,4,1,1         | t.csv:10: replicas: "1.5" is not a whole number
            w0,"1,440",1,2,4,1,1      | t.csv:10: minute: in "1,440" the comma may mark thousands or decimals
            w0,1.000,1,2,4,1,1        | t.csv:10: minute: in "1.000" the point may mark thousands
            w0,01/02/2026,1,2,4,1,1   | t.csv:10: minute: "01/02/2026" is not a count of minutes, a time like
            w0,2026-02-30,1,2,4,1,1   | t.csv:10: minute: "2026-02-30" is not a time
            w0,40,1,2,4,1,5,1,5       | t.csv:10: it has 9 fields, and the header has 7
            ,40,1,2,4,1,1             | t.csv:10: workload is empty
            w0,99999999,1,2,4,1,1     | are too long a span
            w1,0,50000,2,4,1,1        | up to 50001 pods
            """)
    void aBadRowIsNamed(String row, String message) {
        assertThatThrownBy(() -> Traces.read(CLEAN + row))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aFileWithNothingToReplaySaysWhy() {
        assertThatThrownBy(() -> Traces.read("")).hasMessageContaining("no header was found");
        assertThatThrownBy(() -> Traces.read(Traces.HEADER)).hasMessageContaining("no rows");
        assertThatThrownBy(() -> Traces.read(CLEAN.replace("cpu_use", "cpu")))
                .hasMessageContaining("exactly one column cpu_use");
        assertThatThrownBy(() -> Traces.read("workload,minute,cpu_percent,memory_percent\nw,0,1,1\n"))
                .hasMessageContaining("percentages has no sizes")
                .hasMessageContaining("savings --save-trace");
    }
}
