package dev.plimsoll.feature.evaluation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EvaluationMemoryTest {
    private final EvaluationMemory<String> memory = new EvaluationMemory<>(800);

    @Test
    void aGreedyNewcomerGoesBeforeALargerOneThatFitted() {
        assertThat(memory.add("pods", 500)).isEmpty();
        assertThat(memory.add("greedy", 300)).isEmpty();
        assertThat(memory.add("pods", 1)).containsExactly("greedy");
        assertThat(memory.add("greedy", 300)).containsExactly("greedy");
        assertThat(memory.total()).isEqualTo(501);
    }

    @Test
    void aSmallOneAlwaysFindsRoom() {
        assertThat(memory.set("largest", 100)).isEmpty();
        IntStream.range(0, 10)
                .forEach(i -> assertThat(memory.set("other" + i, 70)).isEmpty());
        assertThat(memory.set("small", 5)).containsExactly("largest");
    }

    @Test
    void whatShrinksOrLeavesFreesItsShare() {
        assertThat(memory.set("a", 800)).isEmpty();
        assertThat(memory.set("a", 10)).isEmpty();
        assertThat(memory.set("b", 790)).isEmpty();
        memory.release("b");
        assertThat(memory.total()).isEqualTo(10);
    }
}
