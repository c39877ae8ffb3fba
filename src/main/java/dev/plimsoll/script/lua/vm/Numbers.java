package dev.plimsoll.script.lua.vm;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers to text and back, as Go does it. */
public final class Numbers {
    private static final Pattern DECIMAL = Pattern.compile("[+-]?+(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+\\d++)?+");
    private static final CharMatcher PADDING = CharMatcher.anyOf(" \t\n");
    private static final int LONGEST_NUMBER = 1000;

    private Numbers() {}

    public static boolean isWhole(double number) {
        return number == Math.rint(number) && number >= -0x1p63 && number < 0x1p63;
    }

    public static String text(double number) {
        if (isWhole(number)) {
            return Long.toString((long) number);
        }
        return Double.isFinite(number) ? general(shortest(number), 6) : notFinite(number);
    }

    public static String notFinite(double number) {
        if (Double.isNaN(number)) {
            return "NaN";
        }
        return number > 0 ? "+Inf" : "-Inf";
    }

    /** Java 17's own {@code Double.toString} sometimes gives a digit too many. */
    public static BigDecimal shortest(double number) {
        return new BigDecimal(NumberOutput.toString(number, true));
    }

    /** C's {@code %g}: an exponent below -4 or from {@code threshold} up is written out. */
    public static String general(BigDecimal number, int threshold) {
        BigDecimal digits = number.stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        return exponent < -4 || exponent >= threshold
                ? scientific(digits, digits.precision() - 1)
                : digits.toPlainString();
    }

    public static String scientific(BigDecimal number, int decimals) {
        BigDecimal rounded = number.round(new MathContext(decimals + 1, RoundingMode.HALF_EVEN));
        int exponent = rounded.signum() == 0 ? 0 : rounded.precision() - rounded.scale() - 1;
        return rounded.movePointLeft(exponent)
                        .setScale(decimals, RoundingMode.HALF_EVEN)
                        .toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + Strings.padStart(Integer.toString(Math.abs(exponent)), 2, '0');
    }

    /** A string as an operand. Unlike {@code tonumber}, this reads {@code 1e3}. */
    public static @Nullable Double coerce(String padded) {
        Double whole = parse(padded, 0);
        return whole != null ? whole : decimal(PADDING.trimFrom(padded));
    }

    /** {@code tonumber}: only a text with a dot may have an exponent. Base 0 is decimal, or hex after {@code 0x}. */
    public static @Nullable Double parse(String padded, int base) {
        String text = PADDING.trimFrom(padded);
        if (text.contains(".")) {
            return decimal(text);
        }
        if (base == 0) {
            return text.regionMatches(true, 0, "0x", 0, 2) ? integer(text.substring(2), 16) : integer(text, 10);
        }
        return integer(text, base);
    }

    private static @Nullable Double decimal(String text) {
        if (text.length() > LONGEST_NUMBER || !DECIMAL.matcher(text).matches()) {
            return null;
        }
        double number = Double.parseDouble(text);
        return Double.isFinite(number) ? number : null;
    }

    private static @Nullable Double integer(String text, int base) {
        if (base < Character.MIN_RADIX || base > Character.MAX_RADIX || text.startsWith("+-")) {
            return null;
        }
        Long number = Longs.tryParse(text.startsWith("+") ? text.substring(1) : text, base);
        return number == null ? null : number.doubleValue();
    }

    /** Lua's {@code %}, whose result has the divisor's sign. */
    public static double modulo(double a, double b) {
        double rest = a % b;
        return (b > 0 && rest < 0) || (b < 0 && rest > 0) ? rest + b : rest;
    }
}
