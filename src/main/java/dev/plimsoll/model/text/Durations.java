package dev.plimsoll.model.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as Kubernetes users write them: {@code 500ms}, {@code 1m30s}, {@code 1.5h}. */
public final class Durations {
    private static final Pattern PART = Pattern.compile("(\\d{1,19}(?:\\.\\d{0,9})?|\\.\\d{1,9})(ns|us|µs|ms|s|m|h)");

    private Durations() {}

    /** Throws a {@link BadInputException} unless the text is a duration of zero or more. */
    public static Duration parse(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        Matcher part = PART.matcher(text);
        BigDecimal nanos = BigDecimal.ZERO;
        do {
            if (!part.lookingAt()) {
                throw new BadInputException("\"" + text + "\" is not a duration such as 30s, 5m or 1h30m");
            }
            nanos = nanos.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(nanosIn(part.group(2)))));
            part.region(part.end(), text.length());
        } while (part.regionStart() < text.length());
        if (nanos.toBigInteger().bitLength() >= Long.SIZE) {
            throw new BadInputException("\"" + text + "\" is too long a duration");
        }
        return Duration.ofNanos(nanos.longValue());
    }

    private static long nanosIn(String unit) {
        return switch (unit) {
            case "h" -> ChronoUnit.HOURS.getDuration().toNanos();
            case "m" -> ChronoUnit.MINUTES.getDuration().toNanos();
            case "s" -> ChronoUnit.SECONDS.getDuration().toNanos();
            case "ms" -> ChronoUnit.MILLIS.getDuration().toNanos();
            case "ns" -> 1;
            default -> ChronoUnit.MICROS.getDuration().toNanos();
        };
    }

    /** To the second, or the millisecond below one second: {@code 1m30s}. */
    public static String format(Duration duration) {
        if (duration.toSeconds() == 0) {
            return duration.toMillis() == 0 ? "0s" : duration.toMillis() + "ms";
        }
        return duration.truncatedTo(ChronoUnit.SECONDS).toString().substring(2).toLowerCase(Locale.ROOT);
    }
}
