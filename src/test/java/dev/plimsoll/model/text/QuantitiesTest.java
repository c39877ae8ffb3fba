package dev.plimsoll.model.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
    @ParameterizedTest
    @CsvSource({
        "2000m,2",
        "2001m,2.001",
        "1Ki,1024",
        "1e3,1000",
        "1E,1000000000000000000",
        "1E3,1000",
        ".5,0.5",
        "-1.5k,-1500",
        "0.1n,0.000000001",
        "-0.1n,-0.000000001",
        "16Ei,9223372036854775807",
        "+3u,0.000003"
    })
    void readsAsTheApiServerDoes(String text, BigDecimal value) {
        assertThat(Quantities.parse(text).orElseThrow()).isEqualByComparingTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "NaN", "+Inf", "1K", "1ki", "1,5", "1e999999999", "m", "1 Gi"})
    void refusesAnythingElse(String text) {
        assertThat(Quantities.parse(text)).isEmpty();
    }

    @Property(seed = "1", tries = 200)
    void millicoresComeBackUnchanged(@ForAll long millis) {
        assertThat(Quantities.millis(millis + "m")).isEqualTo(Math.max(millis, -Long.MAX_VALUE));
    }
}
