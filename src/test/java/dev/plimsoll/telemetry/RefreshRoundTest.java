package dev.plimsoll.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class RefreshRoundTest {
    private final AtomicInteger calls = new AtomicInteger();
    private final RefreshRound round = new RefreshRound(List.of());

    @Test
    void oneReplyServesEveryMetricOfItsType() {
        assertThat(round.once(Integer.class, calls::incrementAndGet)).isEqualTo(1);
        assertThat(round.once(Integer.class, calls::incrementAndGet)).isEqualTo(1);
        assertThat(round.once(String.class, () -> "other")).isEqualTo("other");
    }

    @Test
    void soDoesOneFailure() {
        Supplier<String> failing = () -> {
            throw new SourceException("call " + calls.incrementAndGet());
        };

        assertThatThrownBy(() -> round.once(String.class, failing)).hasMessage("call 1");
        assertThatThrownBy(() -> round.once(String.class, failing)).hasMessage("call 1");
    }
}
