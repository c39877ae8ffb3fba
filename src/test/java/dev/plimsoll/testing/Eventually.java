package dev.plimsoll.testing;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits on assertions. The limit is generous because it only matters when a test fails. */
public final class Eventually {
    public static final Duration LIMIT = Duration.ofSeconds(Long.getLong("plimsoll.patience", 90));

    private Eventually() {}

    /** Repeats the assertions until they hold. Any exception counts as "not yet". */
    public static void eventually(ThrowingRunnable assertions) {
        eventually(LIMIT, assertions);
    }

    public static void eventually(Duration limit, ThrowingRunnable assertions) {
        polling().atMost(limit).untilAsserted(() -> {
            try {
                assertions.run();
            } catch (Exception e) {
                throw new AssertionError(e.toString(), e);
            }
        });
    }

    /** Fails as soon as the assertions do not hold, at any time in that period. */
    public static void consistently(Duration period, Runnable assertions) {
        long end = System.nanoTime() + period.toNanos();
        polling().atMost(period.plus(LIMIT)).until(() -> {
            assertions.run();
            return System.nanoTime() - end > 0;
        });
    }

    private static ConditionFactory polling() {
        return await().pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(150));
    }
}
