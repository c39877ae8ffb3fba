package dev.plimsoll.replay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testing.Fuzz;
import java.util.List;
import org.junit.jupiter.api.Test;

class TraceFuzzTest {
    private static final String SAMPLE = Traces.csv(2, 10, (workload, at) -> "3,500m,2,0." + at + ",1.5");
    private static final List<String> WORDS =
            List.of(";", "Gi", "minute", "workload,", "\"\"", "1e11", "1e-9", "N/A", "\u00a0", "2026-01-01T");

    private static List<Float> cells(byte[] file) {
        return Traces.cells(Traces.read(file));
    }

    @Test
    void aDamagedTraceIsRefusedOrHoldsOnlyAmounts() {
        Fuzz.bytes(
                List.of(SAMPLE, "Use by workload\n\n" + SAMPLE.replace(',', ';')),
                WORDS,
                file -> assertThat(cells(file)).isNotEmpty().allMatch(cell -> !(cell < 0) && !cell.isInfinite()));
    }

    @Test
    void aTraceSavedOnWindowsReadsTheSame() {
        Fuzz.text(List.of(SAMPLE), WORDS, text -> {
            String clean = text.replace("\r", "").replace("\uFEFF", "");
            List<Float> expected = cells(clean.getBytes(UTF_8));
            assertThat(cells(("\uFEFF" + clean.replace("\n", "\r\n")).getBytes(UTF_8)))
                    .isEqualTo(expected);
        });
    }
}
