package dev.plimsoll.telemetry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RoundTest {
    private final AtomicInteger calls = new AtomicInteger();

    @Test
    void oneReplyServesEveryBuiltIn() {
        Round round = new Round(
                List.of(), () -> List.of(new NodeUsage("a", calls.incrementAndGet() + "m", null, null)), List::of);

        assertThat(List.of(round.usage(), round.usage())).containsOnly(List.of(new NodeUsage("a", "1m", null, null)));
    }

    @Test
    void soDoesOneFailure() {
        Round round = new Round(
                List.of(),
                () -> {
                    throw new SourceException("call " + calls.incrementAndGet());
                },
                List::of);

        assertThatThrownBy(round::usage).hasMessage("call 1");
        assertThatThrownBy(round::usage).hasMessage("call 1");
    }
}
