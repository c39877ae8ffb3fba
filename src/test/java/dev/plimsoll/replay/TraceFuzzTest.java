package dev.plimsoll.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.ResourceName;
import dev.plimsoll.testing.Fuzz;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TraceFuzzTest {
    private static final String SAMPLE = "workload,minute,cpu_percent,memory_percent\n"
            + IntStream.range(0, 20)
                    .mapToObj(i -> "w" + i % 2 + "," + i / 2 * 5 + "," + (10 + i) + ".5,40\n")
                    .collect(Collectors.joining());
    private static final List<String> WORDS =
            List.of(";", "%", "minute", "workload,", "\"\"", "1e11", "1e-9", "N/A", "\u00a0");

    private static List<Double> uses(byte[] file) {
        Trace trace = TraceReader.read(new ByteArrayInputStream(file), "f", ResourceName.CPU);
        List<Double> uses = new ArrayList<>();
        for (Trace.Workload workload : trace.workloads()) {
            assertThat(workload.first()).isBetween(0, workload.end() - 1);
            assertThat(workload.end()).isLessThanOrEqualTo(trace.intervals());
            IntStream.range(workload.first(), workload.end()).forEach(interval -> uses.add(workload.use(interval)));
        }
        return uses;
    }

    @Test
    void aDamagedTraceIsRefusedOrLiesOnItsGrid() {
        Fuzz.bytes(
                List.of(SAMPLE, "Use by workload\n\n" + SAMPLE.replace(',', ';')),
                WORDS,
                file -> assertThat(uses(file)).isNotEmpty().allMatch(use -> use >= 0 && Double.isFinite(use)));
    }

    @Test
    void aTraceSavedOnWindowsReadsTheSame() {
        Fuzz.text(List.of(SAMPLE), WORDS, text -> {
            String clean = text.replace("\r", "").replace("\uFEFF", "");
            List<Double> expected = uses(clean.getBytes(UTF_8));
            assertThat(uses(("\uFEFF" + clean.replace("\n", "\r\n")).getBytes(UTF_8)))
                    .isEqualTo(expected);
        });
    }
}
