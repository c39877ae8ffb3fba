package dev.plimsoll.sandbox;

import dev.plimsoll.model.text.Durations;
import dev.plimsoll.runtime.loop.Retry;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Polls for what another process brings about. */
public final class Wait {
    private static final Retry POLL = Retry.every(Duration.ofMillis(100), Duration.ofMinutes(3));

    private Wait() {}

    public static void until(String what, BooleanSupplier condition) {
        if (!POLL.until(condition)) {
            throw new SandboxException("waited " + Durations.format(POLL.patience()) + " in vain until " + what);
        }
    }
}
