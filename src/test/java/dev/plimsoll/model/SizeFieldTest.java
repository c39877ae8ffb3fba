package dev.plimsoll.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testing.TestNode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SizeFieldTest {
    private static final SizeField CPU = SizeField.CPU_ALLOCATABLE;

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "inflated, 12, 4, 12, 3, 4",
        "deflated, 4, 4, 12, 3, 4",
        "grown since, 8, 4, 12, 3, 8",
        "grown with no ratio left, 8, 4, 4, 1, 8",
        "grown past the product with no target, 16, 4, '', 3, 16",
        "inflated with no target, 11, 8, '', 1.5, 8",
        "shrunk since, 2, 4, 12, 3, 2",
        "its own target recorded as the original, 12, 12, 12, 3, 4",
        "unreadable, 8, many, 12, 3, 8"
    })
    void whatKatalystLeftGivesTheRealSize(
            String state, String stored, String original, String target, String ratio, long realCpus) {
        NodeInfo node = NodeInfo.of(TestNode.node("n", stored, "1Gi")
                .annotation(CPU.originalKey(), original)
                .annotation(CPU.targetKey(), target)
                .annotation(RatioAnnotations.CPU.configured(), ratio)
                .get());

        assertThat(node.real().cpuMillis()).as(state).isEqualTo(1000 * realCpus);
    }

    @ParameterizedTest
    @CsvSource({"12, 4", "8, 4", "6, 6", "2, 2"})
    void plimsollsOwnRecordOutranksKatalysts(String stored, long realCpus) {
        NodeInfo node = NodeInfo.of(TestNode.node("n", stored, "1Gi")
                .annotation(RatioAnnotations.CPU.inForce(), "3")
                .annotation(CPU.realKey(), "4")
                .annotation(CPU.originalKey(), "12")
                .annotation(CPU.targetKey(), "12")
                .annotation(SizeField.FORMER_SIZES, "allocatable_cpu=8000@1")
                .get());

        assertThat(node.real().cpuMillis()).isEqualTo(1000 * realCpus);
    }
}
