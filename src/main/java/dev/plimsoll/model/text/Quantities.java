package dev.plimsoll.model.text;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Kubernetes quantities as exact decimals, with the API server's grammar, rounding and cap. */
public final class Quantities {
    // The bounds on digits keep a hostile "1e999999999" from costing gigabytes.
    private static final Pattern QUANTITY =
            Pattern.compile("([+-]?(?:\\d{1,64}\\.?\\d{0,64}|\\.\\d{1,64}))([KMGTPE]i|[numkMGTPE]|[eE][+-]?\\d{1,3})?");
    private static final BigDecimal MAX = BigDecimal.valueOf(Long.MAX_VALUE);

    private record Parsed(String text, long millis, long units) {}

    // Every pass reads the same few sizes from thousands of nodes. Entries are immutable, so a race only costs a parse.
    private static final @Nullable Parsed[] RECENT = new Parsed[4096];
    private static final int LONGEST_REMEMBERED = 32;

    private Quantities() {}

    /** Empty if the text is not a quantity. */
    public static Optional<BigDecimal> parse(@Nullable String text) {
        return read(text == null ? "" : text);
    }

    private static Parsed parsed(@Nullable String given) {
        String text = given == null ? "" : given;
        int slot = text.hashCode() & (RECENT.length - 1);
        Parsed known = RECENT[slot];
        if (known != null && known.text.equals(text)) {
            return known;
        }
        Optional<BigDecimal> value = read(text);
        Parsed fresh = new Parsed(
                text,
                value.map(number -> ceiling(number.movePointRight(3))).orElse(0L),
                value.map(Quantities::ceiling).orElse(0L));
        if (text.length() <= LONGEST_REMEMBERED) {
            RECENT[slot] = fresh;
        }
        return fresh;
    }

    private static Optional<BigDecimal> read(String text) {
        Matcher parts = QUANTITY.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        BigDecimal number = new BigDecimal(parts.group(1));
        String suffix = requireNonNullElse(parts.group(2), "");
        if (suffix.endsWith("i")) {
            BigDecimal scaled = number.multiply(BigDecimal.valueOf(1024).pow("KMGTPE".indexOf(suffix.charAt(0)) + 1));
            return Optional.of(round(scaled.min(MAX).max(MAX.negate())));
        }
        int exponent =
                switch (suffix.length()) {
                    case 0 -> 0;
                    case 1 -> 3 * ("num kMGTPE".indexOf(suffix) - 3);
                    default -> Integer.parseInt(suffix.substring(1));
                };
        return Optional.of(round(number.scaleByPowerOfTen(exponent)));
    }

    /** Away from zero to nine decimals, as a quantity is. */
    public static BigDecimal round(BigDecimal value) {
        return value.scale() > 9 ? value.setScale(9, RoundingMode.UP) : value;
    }

    /** Thousandths, rounded up as the scheduler does; 0 for an absent or unreadable value. */
    public static long millis(@Nullable String text) {
        return parsed(text).millis;
    }

    /** Whole units such as bytes, rounded up; 0 for an absent or unreadable value. */
    public static long units(@Nullable String text) {
        return parsed(text).units;
    }

    private static long ceiling(BigDecimal value) {
        return value.setScale(0, RoundingMode.CEILING)
                .min(MAX)
                .max(MAX.negate())
                .longValue();
    }
}
