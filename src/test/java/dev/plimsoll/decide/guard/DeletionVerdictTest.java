package dev.plimsoll.decide.guard;

import static dev.plimsoll.decide.guard.GuardFixtures.PROBE;
import static dev.plimsoll.decide.guard.GuardFixtures.guard;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeletionVerdictTest {
    private static final Instant FIRST = Instant.parse("2030-01-01T00:00:00Z");
    private static final Map<String, PodLoad> LOADS = Map.of(
            "idle", new PodLoad.Idle(), "busy", new PodLoad.Busy(12), "unknown", new PodLoad.Unknown("it is mute"));

    @ParameterizedTest
    @CsvSource({
        "'', idle, READY, 0, IDLE",
        "'', busy, READY, 3599, BUSY",
        "'', busy, READY, 3600, WAITED_OUT",
        "'', unknown, READY, 0, UNKNOWN",
        "'', unknown, READY, 3600, WAITED_OUT",
        "'', unknown, NOT_READY, 0, UNKNOWN_BUT_ALLOWED",
        "'', busy, NOT_READY, 0, BUSY",
        "'onUnknown: Allow', unknown, READY, 0, UNKNOWN_BUT_ALLOWED",
        "'onUnknown: Allow', busy, READY, 0, BUSY",
        "'settleFor: 90s', idle, READY, 89, SETTLING",
        "'settleFor: 90s', idle, READY, 90, IDLE",
        "'settleFor: 2h', idle, READY, 3600, IDLE",
        "'maxWait: 0s', busy, READY, 0, WAITED_OUT"
    })
    void decides(String fields, String load, NodeHealth host, int secondsWaited, DeletionVerdict.Kind expected) {
        assertThat(DeletionVerdict.of(
                                guard(PROBE + ", " + fields),
                                LOADS.get(load),
                                host,
                                FIRST,
                                FIRST.plusSeconds(secondsWaited))
                        .kind())
                .isEqualTo(expected);
    }

    @Test
    void ofSeveralGuardsTheLongestDenialSpeaksWithItsCountAndItsEnd() {
        assertThat(Collections.max(
                                List.of(verdict("9h", "idle"), verdict("2h", "busy"), verdict("1h", "unknown")),
                                DeletionVerdict.STRICTNESS)
                        .message())
                .isEqualTo("is busy: jobs is 12. DeletionGuard g holds it until it is idle;"
                        + " the wait ends at 2030-01-01T02:00:00Z at the latest");
    }

    private static DeletionVerdict verdict(String maxWait, String load) {
        return DeletionVerdict.of(
                guard(PROBE + ", maxWait: " + maxWait), LOADS.get(load), NodeHealth.READY, FIRST, FIRST);
    }
}
