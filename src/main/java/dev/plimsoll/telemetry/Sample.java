package dev.plimsoll.telemetry;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/**
 * One series as a source gave it.
 *
 * @param subject the node's name or address
 * @param value null if it is not a finite number
 * @param takenAt null if the source does not say
 */
public record Sample(
        String subject,
        @Nullable BigDecimal value,
        @Nullable Instant takenAt) {
    /** An RFC 3339 time; null for an absent or unreadable one, and for Go's zero time. */
    static @Nullable Instant time(String text) {
        try {
            Instant time = Instant.parse(text);
            return time.isAfter(Instant.EPOCH) ? time : null;
        } catch (DateTimeParseException unreadable) {
            return null;
        }
    }
}
