package dev.plimsoll.model.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testing.Fuzz;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ValuesFuzzTest {
    @Test
    void aQuantityIsBoundedAndReadsBackAsItself() {
        Fuzz.text(
                List.of("1.5Gi", "250m", "-1e3", "+.5k", "8151352Ki"),
                List.of("Ei", "n", "E", "e-999", "9", "٣"),
                text -> {
                    long units = Quantities.units(text);
                    BigDecimal value = Quantities.parse(text).orElseThrow(() -> new BadInputException("no quantity"));
                    assertThat(value.scale()).isLessThanOrEqualTo(9);
                    assertThat(Long.signum(units) * value.signum()).isNotNegative();
                    assertThat(Long.signum(Quantities.millis(text)) * value.signum())
                            .isNotNegative();
                    if (value.abs().compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) <= 0) {
                        assertThat(Quantities.parse(value.toPlainString()).orElseThrow())
                                .isEqualByComparingTo(value);
                    }
                });
    }

    @Test
    void aDurationIsNeverNegativeAndIsWrittenToTheSecond() {
        Fuzz.text(List.of("1m30s", "1.5h", "500ms", "0", "2562047h"), List.of("µs", "ns", "h", "9", "٣"), text -> {
            Duration duration = Durations.parse(text);
            assertThat(duration.toNanos()).isNotNegative();
            assertThat(Durations.parse(Durations.format(duration)).toSeconds()).isEqualTo(duration.toSeconds());
        });
    }
}
