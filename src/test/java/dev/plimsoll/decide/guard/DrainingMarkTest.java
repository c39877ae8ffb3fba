package dev.plimsoll.decide.guard;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.PodInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DrainingMarkTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final Duration FORGET = Duration.ofMinutes(20);

    @Property(tries = 50, seed = "1")
    void attemptsLessThanTwentyMinutesApartKeepTheFirstOnesTimeWithAWriteAMinuteAtMost(
            @ForAll @Size(max = 30) List<@IntRange(max = 1200) Integer> secondsBetween) {
        ObjectNode pod = GuardFixtures.runningPod();
        deny(pod, START);
        Instant now = START;
        Instant written = START;
        for (int seconds : secondsBetween) {
            now = now.plusSeconds(seconds);
            assertThat(mark(pod, now).map(DrainingMark::firstAttempt)).contains(START);
            if (deny(pod, now)) {
                assertThat(now).isAfterOrEqualTo(written.plusSeconds(60));
                written = now;
            }
        }
        assertThat(mark(pod, now.plus(Duration.ofMinutes(21)))).isEmpty();
    }

    @Test
    void anAttemptAfterAnAbandonedOneStartsTheWaitAgain() {
        ObjectNode pod = GuardFixtures.runningPod();
        Instant later = START.plus(Duration.ofHours(2));
        deny(pod, START);
        deny(pod, later);
        assertThat(mark(pod, later)).contains(new DrainingMark(later, later));
    }

    @ParameterizedTest
    @ValueSource(strings = {"yesterday", "2999-01-01T00:00:00Z"})
    void anEditedTimeCannotHoldAPodForEver(String edited) {
        ObjectNode pod = GuardFixtures.runningPod();
        deny(pod, START);
        pod.withObject("/metadata/annotations").put("plimsoll.dev/first-deletion-attempt", edited);
        deny(pod, START);
        assertThat(mark(pod, START)).contains(new DrainingMark(START, START));
    }

    private static Optional<DrainingMark> mark(ObjectNode pod, Instant now) {
        return DrainingMark.on(PodInfo.of(pod), FORGET, now);
    }

    /** Returns whether that wrote to the pod. */
    private static boolean deny(ObjectNode pod, Instant now) {
        Optional<ObjectNode> patch = DrainingMark.patchAfterDenial(PodInfo.of(pod), FORGET, now);
        patch.ifPresent(changes -> pod.withObject("/metadata").setAll(changes.withObject("/metadata")));
        return patch.isPresent();
    }
}
