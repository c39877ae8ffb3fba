package dev.plimsoll.model;

import com.google.common.collect.Comparators;
import java.time.Duration;

/** How long to wait before trying again: a delay that doubles with each failure, up to a limit. */
public record Backoff(Duration first, Duration longest) {
    public static Backoff fixed(Duration delay) {
        return new Backoff(delay, delay);
    }

    /** The delay after that many failures in a row, from 1. */
    public Duration after(int failures) {
        Duration delay = first;
        for (int i = 1; i < failures && !delay.isZero() && delay.compareTo(longest) < 0; i++) {
            delay = delay.multipliedBy(2);
        }
        return Comparators.min(delay, longest);
    }
}
