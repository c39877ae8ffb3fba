package dev.plimsoll.console;

import dev.plimsoll.model.Size;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Numbers as people read them. */
final class Amounts {
    private Amounts() {}

    static String cores(long millis) {
        return number(millis / 1000.0);
    }

    static String gibibytes(long bytes) {
        return number(bytes / (double) (1L << 30)) + "Gi";
    }

    static String size(Size size) {
        return cores(size.cpuMillis()) + " CPUs and " + gibibytes(size.memoryBytes());
    }

    /** To two decimals, or to three digits if it is below 1. */
    static String number(double value) {
        if (!Double.isFinite(value)) {
            return String.valueOf(value);
        }
        BigDecimal exact = BigDecimal.valueOf(value);
        return (Math.abs(value) < 1 ? exact.round(new MathContext(3)) : exact.setScale(2, RoundingMode.HALF_UP))
                .stripTrailingZeros()
                .toPlainString();
    }

    static String count(int count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
