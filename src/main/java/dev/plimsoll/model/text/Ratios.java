package dev.plimsoll.model.text;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Ratios are decimals: in binary floating point 6 x 1.15 falls short of 6.9. */
public final class Ratios {
    private static final int LONGEST = 37;
    // The bounds on digits keep "1e999999999" from costing gigabytes.
    private static final Pattern DECIMAL = Pattern.compile("\\d{1,18}(\\.\\d{1,18})?");

    /** Every pass reads every node's ratios, and few of them differ. */
    private static final LoadingCache<String, Optional<BigDecimal>> PARSED = CacheBuilder.newBuilder()
            .maximumSize(2000)
            .build(CacheLoader.from(
                    text -> DECIMAL.matcher(text).matches() ? Optional.of(new BigDecimal(text)) : Optional.empty()));

    private Ratios() {}

    /** Empty unless the text is a plain decimal number. */
    public static Optional<BigDecimal> parse(@Nullable String text) {
        return text == null || text.length() > LONGEST ? Optional.empty() : PARSED.getUnchecked(text);
    }

    public static String format(BigDecimal ratio) {
        return ratio.stripTrailingZeros().toPlainString();
    }
}
