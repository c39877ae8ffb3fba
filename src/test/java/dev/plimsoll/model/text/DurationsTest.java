package dev.plimsoll.model.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({"0,PT0S", "1m30s,PT1M30S", "1.5h,PT1H30M", "500ms,PT0.5S"})
    void readsGoDurations(String text, Duration duration) {
        assertThat(Durations.parse(text)).isEqualTo(duration);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5", "-1s", "1d", "1m 30s", "9999999999h"})
    void quotesWhatItRefuses(String text) {
        assertThatThrownBy(() -> Durations.parse(text))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("\"" + text + "\"");
    }

    @Property(seed = "1", tries = 200)
    void readsWhatItWrites(@ForAll @IntRange(max = 100_000_000) int seconds) {
        assertThat(Durations.parse(Durations.format(Duration.ofSeconds(seconds))))
                .hasSeconds(seconds);
    }
}
