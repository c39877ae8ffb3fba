package dev.plimsoll.feature.evaluation.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DebouncerTest {
    private static final long FIRST_WAIT = Debouncer.LONGEST_WAIT.first().toMillis();

    private final Debouncer<String> debouncer = new Debouncer<>();

    /** When "busy" is released, if it is touched every 10 ms between those times. */
    private List<Long> releases(long from, long to) {
        List<Long> times = new ArrayList<>();
        for (long now = from; now < to || !debouncer.idle(); now += 10) {
            if (now < to) {
                debouncer.touch("busy", now);
            }
            if (debouncer.takeDue(now).contains("busy")) {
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
                .startsWith(FIRST_WAIT)
                .endsWith(9990 + Debouncer.QUIET);
        assertThat(releases(20_000, 25_000)).startsWith(20_000 + FIRST_WAIT);
    }

    @Test
    void anothersBurstDelaysOneChangeOnlyBriefly() {
        var unused = releases(0, 5000);
        debouncer.touch("calm", 5200);
        debouncer.touch("busy", 5190 + FIRST_WAIT);
        assertThat(debouncer.takeDue(5200 + FIRST_WAIT)).containsExactly("calm");
    }
}
