package dev.plimsoll.sandbox;

import dev.plimsoll.model.text.Durations;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Polls for what another process brings about. */
final class Wait {
    private static final Duration LIMIT = Duration.ofMinutes(3);
    private static final long PAUSE_MILLIS = 100;

    private Wait() {}

    static void until(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new SandboxException("waited " + Durations.format(LIMIT) + " in vain until " + what);
            }
            try {
                Thread.sleep(PAUSE_MILLIS);
            } catch (InterruptedException e) {
                throw new SandboxException("stopped waiting until " + what, e);
            }
        }
    }
}
