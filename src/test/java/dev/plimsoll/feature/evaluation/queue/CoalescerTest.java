package dev.plimsoll.feature.evaluation.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CoalescerTest {
    private final Coalescer<String> coalescer = new Coalescer<>();

    /** When "busy" is released, if it is touched every 10 ms between those times. */
    private List<Long> releases(long from, long to) {
        List<Long> times = new ArrayList<>();
        for (long now = from; now < to || !coalescer.idle(); now += 10) {
            if (now < to) {
                coalescer.touch("busy", now);
            }
            if (coalescer.takeDue(now).contains("busy")) {
                times.add(now);
            }
        }
        return times;
    }

    @Test
    void oneChangeIsDueAfterAMomentsQuiet() {
        assertThat(releases(0, 10)).containsExactly(Coalescer.QUIET);
    }

    @Test
    void aBurstCostsAFewRunsAndTheLastFollowsItsEnd() {
        assertThat(releases(0, 10_000))
                .hasSizeLessThanOrEqualTo(6)
                .startsWith(Coalescer.FIRST_PATIENCE)
                .endsWith(9990 + Coalescer.QUIET);
        assertThat(releases(20_000, 25_000)).startsWith(20_000 + Coalescer.FIRST_PATIENCE);
    }

    @Test
    void anothersBurstDelaysOneChangeOnlyBriefly() {
        var unused = releases(0, 5000);
        coalescer.touch("calm", 5200);
        coalescer.touch("busy", 5190 + Coalescer.FIRST_PATIENCE);
        assertThat(coalescer.takeDue(5200 + Coalescer.FIRST_PATIENCE)).containsExactly("calm");
    }
}
