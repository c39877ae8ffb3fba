package dev.plimsoll.overcommit;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Ratios are decimals: in binary floating point 6 x 1.15 falls short of 6.9. */
final class Ratios {
    // The bounds on digits keep "1e999999999" from costing gigabytes.
    private static final Pattern DECIMAL = Pattern.compile("\\d{1,18}(\\.\\d{1,18})?");

    private Ratios() {}

    /** Empty unless the text is a plain decimal number. */
    static Optional<BigDecimal> parse(@Nullable String text) {
        return text != null && DECIMAL.matcher(text).matches() ? Optional.of(new BigDecimal(text)) : Optional.empty();
    }

    static String format(BigDecimal ratio) {
        return ratio.stripTrailingZeros().toPlainString();
    }
}
