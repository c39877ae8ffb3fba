package dev.plimsoll.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GrowthTest {
    @Test
    void aSteadyLeakIsGrowth() {
        assertThat(memory(sample -> 60 + 0.5 * sample).grew()).isTrue();
    }

    @Test
    void warmingUpAndTheSawToothOfCollectionAreNot() {
        assertThat(memory(sample -> Math.min(30 + 2 * sample, 60) + 6 * (sample % 5))
                        .grew())
                .isFalse();
    }

    @Test
    void tooFewSamplesProveNothing() {
        assertThatIllegalArgumentException().isThrownBy(() -> Growth.of("threads", List.of(1.0, 1.0, 1.0), 0, 4));
    }

    private static Growth memory(IntToDoubleFunction series) {
        return Growth.of(
                "memory", IntStream.range(0, 60).mapToDouble(series).boxed().toList(), 0.05, 2);
    }
}
