package dev.plimsoll.replay;

import static dev.plimsoll.replay.Traces.HEADER;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.model.text.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TraceReaderTest {
    private static final String CLEAN = Traces.csv(1, 8, (workload, sample) -> sample + 0.5);
    private static final List<Long> PER_MILLE = List.of(5L, 15L, 25L, 35L, 45L, 55L, 65L, 75L);

    static Stream<String> savedForms() {
        return Stream.of(
                CLEAN,
                "\uFEFF" + CLEAN.replace("\n", "\r\n"),
                CLEAN.replace(',', ';').replace('.', ','),
                CLEAN.replace(',', '\t'),
                CLEAN.replace(",", " , "),
                CLEAN.replaceAll("([^,\n]+)", "\"$1\""),
                CLEAN.replace(".5,", ".5%,"),
                CLEAN.replace("cpu_percent", "CPU Percent"),
                "Use by workload, December\n\n" + CLEAN + ",,,\n\n",
                CLEAN + "Total,140,32,400\n",
                CLEAN + "Average,,4,50\n",
                CLEAN + CLEAN);
    }

    @ParameterizedTest
    @MethodSource("savedForms")
    void everySavedFormGivesTheSameTrace(String csv) {
        Trace trace = Traces.read(csv);
        assertThat(trace.step()).isEqualTo(Duration.ofMinutes(5));
        assertThat(perMille(trace)).isEqualTo(PER_MILLE);
    }

    @Test
    void readsGzipAndUtf16AndNoticesAFileCutShort() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
            out.write(CLEAN.getBytes(UTF_8));
        }
        assertThat(perMille(Traces.read(zipped.toByteArray()))).isEqualTo(PER_MILLE);
        assertThat(perMille(Traces.read(CLEAN.getBytes(UTF_16)))).isEqualTo(PER_MILLE);
        assertThatThrownBy(() -> Traces.read(Arrays.copyOf(zipped.toByteArray(), zipped.size() - 20)))
                .isInstanceOf(BadInputException.class)
                .hasMessageStartingWith("t.csv: cannot be read");
    }

    @Test
    void neitherAGapNorADuplicateFlatters() {
        Trace trace = Traces.read(CLEAN.replace("w0,10,2.5", "w0,10,NaN") + "w0,35,90,50\nw0,0,0,50\n");
        assertThat(perMille(trace)).containsExactly(5L, 15L, 15L, 35L, 45L, 55L, 65L, 900L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            w0,40,much,1     | t.csv:10: cpu_percent: "much" is not a number
            w0,40,-1,1       | t.csv:10: cpu_percent: "-1" is not a number
            w0,"1,440",1,1   | t.csv:10: minute: in "1,440" the comma may mark thousands or decimals
            w0,1.000,1,1     | t.csv:10: minute: in "1.000" the point may mark thousands
            w0,40,1,5,1,5    | t.csv:10: it has 6 fields, and the header has 4
            ,40,1,1          | t.csv:10: workload is empty
            w0,99999999,1,1  | are too long a span
            """)
    void aBadRowIsNamed(String row, String message) {
        assertThatThrownBy(() -> Traces.read(CLEAN + row))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aFileWithNothingToReplaySaysWhy() {
        assertThatThrownBy(() -> Traces.read("")).hasMessageContaining("no header was found");
        assertThatThrownBy(() -> Traces.read(HEADER)).hasMessageContaining("no row has a value for cpu_percent");
        assertThatThrownBy(() -> Traces.read(CLEAN.replace("cpu_percent", "cpu")))
                .hasMessageContaining("exactly one column cpu_percent");
    }

    private static List<Long> perMille(Trace trace) {
        assertThat(trace.workloads()).hasSize(1);
        return IntStream.range(0, trace.intervals())
                .mapToObj(interval -> Math.round(1000 * trace.workloads().get(0).use(interval)))
                .toList();
    }
}
