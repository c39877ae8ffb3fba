package dev.plimsoll.runtime.loop;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.model.Backoff;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RetryTest {
    private static final Retry PATIENT = Retry.every(Duration.ZERO, ofMinutes(10));

    private final AtomicInteger attempts = new AtomicInteger();

    @Test
    void theDelayDoublesUpToItsLimitAndNeverOverflows() {
        Backoff backoff = new Backoff(ofSeconds(1), ofSeconds(5));
        assertThat(IntStream.of(1, 2, 3, 4, Integer.MAX_VALUE).mapToObj(backoff::after))
                .containsExactly(ofSeconds(1), ofSeconds(2), ofSeconds(4), ofSeconds(5), ofSeconds(5));
    }

    @Test
    void itStopsAtTheFirstGoodResultOrGivesTheLast() {
        assertThat(PATIENT.until(attempts::incrementAndGet, count -> count == 3))
                .isEqualTo(3);
        assertThat(Retry.every(ofMinutes(10), Duration.ZERO).until(attempts::incrementAndGet, count -> false))
                .isEqualTo(4);
    }

    @Test
    void onlyAPassingFailureIsTriedAgain() {
        assertThatThrownBy(() -> PATIENT.whileFailing(
                        () -> {
                            throw attempts.incrementAndGet() < 3
                                    ? new IllegalStateException("busy")
                                    : new IllegalArgumentException("wrong");
                        },
                        IllegalStateException.class::isInstance))
                .hasMessage("wrong");
        assertThat(attempts).hasValue(3);
    }

    @Test
    void anInterruptEndsItAndIsKept() {
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> PATIENT.until(() -> false)).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
    }
}
