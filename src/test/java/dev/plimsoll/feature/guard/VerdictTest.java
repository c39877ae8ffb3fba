package dev.plimsoll.feature.guard;

import static dev.plimsoll.feature.guard.Fixtures.PROBE;
import static dev.plimsoll.feature.guard.Fixtures.guard;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
    private static final Instant FIRST = Instant.parse("2030-01-01T00:00:00Z");
    private static final Map<String, Load> LOADS =
            Map.of("idle", new Load.Idle(), "busy", new Load.Busy(12), "unknown", new Load.Unknown("it is mute"));

    @ParameterizedTest
    @CsvSource({
        "'', idle, UP, 0, IDLE",
        "'', busy, UP, 3599, BUSY",
        "'', busy, UP, 3600, WAITED_OUT",
        "'', unknown, UP, 0, UNKNOWN",
        "'', unknown, UP, 3600, WAITED_OUT",
        "'', unknown, AILING, 0, UNKNOWN_BUT_ALLOWED",
        "'', busy, AILING, 0, BUSY",
        "'onUnknown: Allow', unknown, UP, 0, UNKNOWN_BUT_ALLOWED",
        "'onUnknown: Allow', busy, UP, 0, BUSY",
        "'settleFor: 90s', idle, UP, 89, SETTLING",
        "'settleFor: 90s', idle, UP, 90, IDLE",
        "'settleFor: 2h', idle, UP, 3600, IDLE",
        "'maxWait: 0s', busy, UP, 0, WAITED_OUT"
    })
    void decides(String fields, String load, Subject.Host host, int secondsWaited, Verdict.Reason expected) {
        assertThat(Verdict.of(
                                guard(PROBE + ", " + fields),
                                LOADS.get(load),
                                host,
                                FIRST,
                                FIRST.plusSeconds(secondsWaited))
                        .reason())
                .isEqualTo(expected);
    }

    @Test
    void ofSeveralGuardsTheLongestDenialSpeaksWithItsCountAndItsEnd() {
        assertThat(Verdict.strictest(List.of(verdict("9h", "idle"), verdict("2h", "busy"), verdict("1h", "unknown")))
                        .message())
                .isEqualTo("is busy: jobs is 12. DeletionGuard g holds it until it is idle;"
                        + " the wait ends at 2030-01-01T02:00:00Z at the latest");
    }

    private static Verdict verdict(String maxWait, String load) {
        return Verdict.of(guard(PROBE + ", maxWait: " + maxWait), LOADS.get(load), Subject.Host.UP, FIRST, FIRST);
    }
}
