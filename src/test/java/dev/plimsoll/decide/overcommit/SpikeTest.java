package dev.plimsoll.decide.overcommit;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An idle node of 8 CPUs, whose pods request 10, at a dynamic ratio of 2. */
class SpikeTest {
    private final DecisionLoop loop = DecisionLoop.ofOneNode("8", "16Gi");

    @BeforeEach
    void inflate() {
        loop.requests("10");
        loop.configure("resourceOvercommitRatio: {cpu: '2'}, dynamic: {maxRatio: {cpu: '2'}}")
                .settle();
    }

    private void idleFor(int minutes) {
        for (int i = 0; i < 4 * minutes; i++) {
            loop.reads(12, 15);
        }
    }

    @Test
    void aShortSpikeClosesTheNodeOnlyWhileItLasts() {
        idleFor(1);

        assertThat(loop.reads(95, 5).reads(95, 5).tainted()).isTrue();
        assertThat(loop.decider("n").decide().cpu().reason()).contains("spike");

        assertThat(loop.reads(12, 5).tainted()).isFalse();
        assertThat(loop.cpu()).isEqualTo("16");
    }

    @Test
    void aSpikeInTheFirstReadingIsForgottenToo() {
        assertThat(loop.reads(95, 5).tainted()).isTrue();

        idleFor(1);

        assertThat(loop.tainted()).isFalse();
    }

    @Test
    void spikesThatKeepComingArePlannedFor() {
        for (int i = 0; i < 8; i++) {
            idleFor(3);
            loop.reads(95, 15);
        }

        idleFor(30);

        assertThat(loop.tainted()).isTrue();
    }

    @Test
    void missingReadingsDoNotEndASpike() {
        idleFor(1);
        loop.reads(95, 5).after(600);

        assertThat(loop.settle().tainted()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(doubles = {Double.POSITIVE_INFINITY, Double.NaN, 1e300, 5000, -1})
    void anImpossibleReadingChangesNothing(double percent) {
        assertThat(loop.reads(percent, 5).cpu()).isEqualTo("16");
        idleFor(1);
        assertThat(loop.reads(percent, 170).cpu()).isEqualTo("16");
    }
}
