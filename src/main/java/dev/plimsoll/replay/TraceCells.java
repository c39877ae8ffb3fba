package dev.plimsoll.replay;

import static dev.plimsoll.model.ResourceName.CPU;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Printable;
import dev.plimsoll.model.text.Quantities;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** Reads the cells of one trace. What it cannot read is a {@link BadInputException} that quotes the cell. */
final class TraceCells {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");
    private static final Pattern THOUSANDS_OR_DECIMALS = Pattern.compile("[1-9]\\d{0,2},\\d{3}\\D*");
    private static final Set<String> NO_VALUE = Set.of("", "nan", "na", "n/a", "#n/a", "null", "none", "-");
    private static final Pattern DATE =
            Pattern.compile("(?i)(\\d{4})[-/](\\d\\d)[-/](\\d\\d)(?:[T ](\\d[\\d:.]*) ?(?:UTC|(Z|[+-][\\d:]+))?)?");

    /** Unix time passed the first in 1973 as seconds, and the second as milliseconds. No count of minutes gets there. */
    private static final double LEAST_UNIX_SECONDS = 1e8;

    private static final double LEAST_UNIX_MILLIS = 1e11;
    private static final double GIBIBYTE = 1 << 30;

    /** No pod has this many cores or GiB, so such a number is in another unit. */
    private static final double LARGEST_AMOUNT = 100_000;

    private static final int EXACT_DIGITS = 15;
    private static final double[] POWERS_OF_TEN =
            DoubleStream.iterate(1, power -> power * 10).limit(EXACT_DIGITS + 1).toArray();
    private static final int MOST_REMEMBERED = 200_000;

    /** Every workload repeats the same dates. */
    private final Map<String, Double> dates = new HashMap<>();

    private boolean timestamps;

    /** Whether any time was a date or a Unix time. */
    boolean timestamps() {
        return timestamps;
    }

    /** {@code counted} is whether the column may hold a plain count of minutes. */
    double minute(String text, boolean counted) {
        double number = plain(text);
        if (Double.isNaN(number)) {
            Double known = dates.get(text);
            Matcher date = known == null ? DATE.matcher(text) : null;
            if (date != null && date.matches()) {
                known = minuteOf(date);
                if (dates.size() < MOST_REMEMBERED) {
                    dates.put(text, known);
                }
            }
            if (known != null) {
                timestamps = true;
                return known;
            }
            number = unambiguous(text);
        }
        if (!(number >= (counted ? 0 : LEAST_UNIX_SECONDS) && number < 1000 * LEAST_UNIX_MILLIS)) {
            throw bad(
                    text,
                    "is not " + (counted ? "a count of minutes, " : "")
                            + "a time like 2026-03-02T10:30:00Z, or Unix seconds or milliseconds");
        }
        timestamps |= number >= LEAST_UNIX_SECONDS;
        return number >= LEAST_UNIX_MILLIS ? number / 60_000 : number >= LEAST_UNIX_SECONDS ? number / 60 : number;
    }

    /** With no offset it is UTC. */
    private static double minuteOf(Matcher date) {
        String time = requireNonNullElse(date.group(4), "00:00");
        try {
            return LocalDateTime.parse(date.group(1) + "-" + date.group(2) + "-" + date.group(3)
                                    + (time.indexOf(':') == 1 ? "T0" : "T") + time)
                            .toInstant(ZoneOffset.of(Ascii.toUpperCase(requireNonNullElse(date.group(5), "Z"))))
                            .toEpochMilli()
                    / 60_000.0;
        } catch (DateTimeException e) {
            throw new BadInputException(quote(date.group()) + " is not a time like 2026-03-02T10:30:00Z", e);
        }
    }

    /** NaN for an empty cell. */
    float replicas(String text) {
        double number = plain(text);
        if (Double.isNaN(number) && isEmpty(text)) {
            return Float.NaN;
        }
        number = Double.isNaN(number) ? unambiguous(text) : number;
        if (!(number >= 0 && number <= TraceGrid.MOST_PODS && number == Math.rint(number))) {
            throw bad(text, "is not a whole number from 0 to " + TraceGrid.MOST_PODS);
        }
        return (float) number;
    }

    /** In cores or GiB; NaN for an empty cell. No pod has a thousand of either, so a comma marks decimals. */
    float amount(String text, ResourceName resource) {
        double number = plain(text);
        if (Double.isNaN(number) && isEmpty(text)) {
            return Float.NaN;
        }
        number = Double.isNaN(number) ? decimal(text) : number;
        if (Double.isNaN(number)) {
            refuseThousands(text);
            double unit = resource == CPU ? 1 : GIBIBYTE;
            number = Quantities.parse(text.replace(',', '.'))
                    .map(amount -> amount.doubleValue() / unit)
                    .orElse(Double.NaN);
        }
        if (!(number >= 0 && number < LARGEST_AMOUNT)) {
            throw bad(
                    text,
                    resource == CPU
                            ? "is not a number of cores below 100000, or a quantity like 250m"
                            : "is not a number of GiB below 100000, or a quantity like 512Mi");
        }
        return (float) number;
    }

    private static boolean isEmpty(String text) {
        return NO_VALUE.contains(Ascii.toLowerCase(text));
    }

    /** Digits with at most one point, or else NaN. Nearly all of millions of cells are that, and need no pattern. */
    private static double plain(String text) {
        int length = text.length();
        int point = -1;
        long digits = 0;
        for (int i = 0; i < length && length <= EXACT_DIGITS; i++) {
            char each = text.charAt(i);
            if (each >= '0' && each <= '9') {
                digits = 10 * digits + (each - '0');
            } else if (each == '.' && point < 0 && length > 1) {
                point = i;
            } else {
                return Double.NaN;
            }
        }
        return length == 0 || length > EXACT_DIGITS
                ? Double.NaN
                : digits / POWERS_OF_TEN[point < 0 ? 0 : length - 1 - point];
    }

    private static double unambiguous(String text) {
        refuseThousands(text);
        return decimal(text);
    }

    private static double decimal(String text) {
        String pointed = text.replace(',', '.');
        return NUMBER.matcher(pointed).matches() ? Double.parseDouble(pointed) : Double.NaN;
    }

    private static void refuseThousands(String text) {
        if (text.indexOf(',') >= 0 && THOUSANDS_OR_DECIMALS.matcher(text).matches()) {
            throw new BadInputException(
                    "in " + quote(text) + " the comma may mark thousands or decimals; write numbers like 1234.5");
        }
    }

    private static BadInputException bad(String text, String problem) {
        return new BadInputException(quote(text) + " " + problem);
    }

    private static String quote(String text) {
        return '"' + Printable.of(Ascii.truncate(text, 40, "...")) + '"';
    }
}
