package dev.plimsoll.feature.evaluation.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DebouncerTest {
    private final Debouncer<String> coalescer = new Debouncer<>();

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
        assertThat(releases(0, 10)).containsExactly(Debouncer.QUIET);
    }

    @Test
    void aBurstCostsAFewRunsAndTheLastFollowsItsEnd() {
        assertThat(releases(0, 10_000))
                .hasSizeLessThanOrEqualTo(6)
                .startsWith(Debouncer.FIRST_PATIENCE)
                .endsWith(9990 + Debouncer.QUIET);
        assertThat(releases(20_000, 25_000)).startsWith(20_000 + Debouncer.FIRST_PATIENCE);
    }

    @Test
    void anothersBurstDelaysOneChangeOnlyBriefly() {
        var unused = releases(0, 5000);
        coalescer.touch("calm", 5200);
        coalescer.touch("busy", 5190 + Debouncer.FIRST_PATIENCE);
        assertThat(coalescer.takeDue(5200 + Debouncer.FIRST_PATIENCE)).containsExactly("calm");
    }
}
