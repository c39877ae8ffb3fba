package dev.plimsoll.model.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void aRoundAmountHasNoExponent() {
        assertThat(Json.tree(Map.of("cost", new BigDecimal("2920.00")))).hasToString("{\"cost\":2920.00}");
    }
}
