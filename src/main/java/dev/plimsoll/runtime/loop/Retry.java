package dev.plimsoll.runtime.loop;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import dev.plimsoll.model.Backoff;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Tries again on the caller's thread, for commands and short waits. A controller uses its next pass or a {@link WorkQueue}.
 * An interrupt ends it with a {@link CancellationException}.
 *
 * @param patience after which it makes a last attempt
 */
public record Retry(Backoff backoff, Duration patience) {
    /** A failure that says how long to stay away. */
    public interface AskedToWait {
        Duration retryAfter();
    }

    public static Retry every(Duration pause, Duration patience) {
        return new Retry(Backoff.fixed(pause), patience);
    }

    /** Whether the condition came true in time. */
    public boolean until(BooleanSupplier condition) {
        return until(condition::getAsBoolean, met -> met);
    }

    /** The first result that is good enough, or else the last. */
    public <T> T until(Supplier<T> attempt, Predicate<T> good) {
        Stopwatch trying = Stopwatch.createStarted();
        for (int failures = 1; ; failures++) {
            T result = attempt.get();
            if (good.test(result) || !pause(failures, trying, Duration.ZERO)) {
                return result;
            }
        }
    }

    /** The first result. A failure that is not a passing one, or is the last, is thrown. */
    public <T> T whileFailing(Supplier<T> attempt, Predicate<RuntimeException> passing) {
        Stopwatch trying = Stopwatch.createStarted();
        for (int failures = 1; ; failures++) {
            try {
                return attempt.get();
            } catch (RuntimeException e) {
                Duration asked = e instanceof AskedToWait wait ? wait.retryAfter() : Duration.ZERO;
                if (!passing.test(e) || !pause(failures, trying, asked)) {
                    throw e;
                }
            }
        }
    }

    private boolean pause(int failures, Stopwatch trying, Duration atLeast) {
        Duration left = patience.minus(trying.elapsed());
        if (left.isNegative() || left.isZero()) {
            return false;
        }
        try {
            Thread.sleep(Comparators.max(atLeast, Comparators.min(backoff.after(failures), left))
                    .toMillis());
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("stopped waiting");
        }
    }
}
