package dev.plimsoll.script.lua.library;

import com.google.common.base.CharMatcher;
import dev.plimsoll.script.CallBudget;
import dev.plimsoll.script.lua.vm.Arguments;
import dev.plimsoll.script.lua.vm.LuaError;
import dev.plimsoll.script.lua.vm.Table;
import dev.plimsoll.script.lua.vm.TextBuffer;
import dev.plimsoll.script.lua.vm.Values;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.function.Supplier;

/** The part of {@code os} that tells the time. */
final class OsLibrary {
    static final Library MEMBERS = new Library()
            .one("clock", a -> a.budget.elapsed().toNanos() / 1e9)
            .one("difftime", a -> (long) a.number(1) - (long) a.number(2))
            .one("time", a -> inRange(() -> time(a)))
            .one("date", a -> inRange(() -> date(a)));

    private OsLibrary() {}

    private static Object inRange(Supplier<Object> calculation) {
        try {
            return calculation.get();
        } catch (DateTimeException | ArithmeticException e) {
            throw new LuaError("the time is out of range");
        }
    }

    /** Fields may overflow, as in {@code day = day + 90}. */
    private static long time(Arguments a) {
        Clock clock = a.machine.clock;
        if (a.get(1) == null) {
            return clock.instant().getEpochSecond();
        }
        Table fields = a.table(1);
        return LocalDate.of(field(fields, "year", -1), 1, 1)
                .plusMonths(field(fields, "month", -1) - 1L)
                .plusDays(field(fields, "day", -1) - 1L)
                .atStartOfDay()
                .plusHours(field(fields, "hour", 12))
                .plusMinutes(field(fields, "min", 0))
                .plusSeconds(field(fields, "sec", 0))
                .atZone(clock.getZone())
                .toEpochSecond();
    }

    private static int field(Table fields, String name, int fallback) {
        Double number = Values.number(fields.get(name));
        return number == null ? fallback : number.intValue();
    }

    private static Object date(Arguments a) {
        Clock clock = a.machine.clock;
        String given = a.string(1, "%c");
        String format = CharMatcher.is('!').trimLeadingFrom(given);
        Instant instant = a.get(2) == null ? clock.instant() : Instant.ofEpochSecond((long) a.number(2));
        ZonedDateTime time = instant.atZone(given.startsWith("!") ? ZoneOffset.UTC : clock.getZone());
        if (format.startsWith("*t")) {
            return fields(a.budget, time);
        }
        TextBuffer text = new TextBuffer(a.budget);
        int i = 0;
        while (i < format.length()) {
            if (format.charAt(i) == '%' && i + 1 < format.length()) {
                text.add(directive(format.charAt(i + 1), time));
                i += 2;
            } else {
                text.add(format, i, i + 1);
                i++;
            }
        }
        return text.text();
    }

    private static Table fields(CallBudget budget, ZonedDateTime time) {
        Table table = new Table(budget);
        table.set("year", (double) time.getYear());
        table.set("month", (double) time.getMonthValue());
        table.set("day", (double) time.getDayOfMonth());
        table.set("hour", (double) time.getHour());
        table.set("min", (double) time.getMinute());
        table.set("sec", (double) time.toLocalTime().getSecond());
        table.set("wday", time.getDayOfWeek().getValue() % 7 + 1.0);
        table.set("yday", (double) time.getDayOfYear());
        table.set("isdst", false);
        return table;
    }

    /** gopher-lua's set. It leaves any other directive in the text. */
    private static String directive(char letter, ZonedDateTime time) {
        return switch (letter) {
            case 'a' -> formatted("EEE", time);
            case 'A' -> formatted("EEEE", time);
            case 'b' -> formatted("MMM", time);
            case 'B' -> formatted("MMMM", time);
            case 'c' -> formatted("dd MMM yy HH:mm ", time) + directive('Z', time);
            case 'd' -> formatted("dd", time);
            case 'F' -> formatted("uuuu-MM-dd", time);
            case 'H' -> formatted("HH", time);
            case 'I' -> formatted("hh", time);
            case 'm' -> formatted("MM", time);
            case 'M' -> formatted("mm", time);
            case 'p' -> time.getHour() < 12 ? "AM" : "PM";
            case 'P' -> time.getHour() < 12 ? "am" : "pm";
            case 'S' -> formatted("ss", time);
            case 'w' -> Integer.toString(time.getDayOfWeek().getValue() % 7);
            case 'x' -> formatted("MM/dd/yy", time);
            case 'X' -> formatted("HH:mm:ss", time);
            case 'y' -> formatted("yy", time);
            case 'Y' -> formatted("uuuu", time);
            case 'z' -> formatted("xx", time);
            case 'Z' -> time.getZone().normalized().equals(ZoneOffset.UTC) ? "UTC" : formatted("zzz", time);
            case '%' -> "%";
            default -> "%" + letter;
        };
    }

    private static String formatted(String pattern, ZonedDateTime time) {
        return DateTimeFormatter.ofPattern(pattern, Locale.US).format(time);
    }
}
