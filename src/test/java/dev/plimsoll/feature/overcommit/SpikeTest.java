package dev.plimsoll.feature.overcommit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.Size;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An idle node of 8 CPUs, whose pods request 10, at a dynamic ratio of 2. */
class SpikeTest {
    private final Scene scene = new Scene("8", "16Gi");

    @BeforeEach
    void inflate() {
        scene.needed = new Size(10_000, 0);
        scene.configure("resourceOvercommitRatio: {cpu: '2'}, dynamic: {maxRatio: {cpu: '2'}}")
                .settle();
    }

    private void idleFor(int minutes) {
        for (int i = 0; i < 4 * minutes; i++) {
            scene.reads(12, 15);
        }
    }

    @Test
    void aShortSpikeClosesTheNodeOnlyWhileItLasts() {
        idleFor(1);

        assertThat(scene.reads(95, 5).reads(95, 5).tainted()).isTrue();
        assertThat(scene.decide().cpu().reason()).contains("spike");

        assertThat(scene.reads(12, 5).tainted()).isFalse();
        assertThat(scene.cpu()).isEqualTo("16");
    }

    @Test
    void aSpikeInTheFirstReadingIsForgottenWithinMinutes() {
        assertThat(scene.reads(95, 5).tainted()).isTrue();

        idleFor(4);

        assertThat(scene.tainted()).isFalse();
    }

    @Test
    void spikesThatKeepComingArePlannedFor() {
        for (int i = 0; i < 8; i++) {
            idleFor(3);
            scene.reads(95, 15);
        }

        idleFor(30);

        assertThat(scene.tainted()).isTrue();
    }

    @Test
    void missingReadingsDoNotEndASpike() {
        idleFor(1);
        scene.reads(95, 5).now = scene.now.plusSeconds(600);

        assertThat(scene.settle().tainted()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.POSITIVE_INFINITY, Double.NaN, 1e300, 5000, -1})
    void anImpossibleReadingChangesNothing(double percent) {
        assertThat(scene.reads(percent, 5).cpu()).isEqualTo("16");
        idleFor(1);
        assertThat(scene.reads(percent, 170).cpu()).isEqualTo("16");
    }
}
