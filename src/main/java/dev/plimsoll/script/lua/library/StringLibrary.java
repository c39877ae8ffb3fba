package dev.plimsoll.script.lua.library;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.script.lua.vm.Arguments;
import dev.plimsoll.script.lua.vm.Builtin;
import dev.plimsoll.script.lua.vm.Table;
import dev.plimsoll.script.lua.vm.TextBuffer;
import dev.plimsoll.script.lua.vm.Utf8;
import dev.plimsoll.script.lua.vm.Values;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** {@code string}. */
final class StringLibrary {
    private static final int MATCHER_BYTES = 400;

    static final Library MEMBERS = new Library()
            .one("len", a -> a.string(1).length())
            .one("lower", mapping(Character::toLowerCase))
            .one("upper", mapping(Character::toUpperCase))
            .one("rep", a -> TextBuffer.repeat(a.budget, a.string(1), a.integer(2)))
            .one("reverse", a -> new StringBuilder(a.string(1)).reverse().toString())
            .one("sub", StringLibrary::substring)
            .many("byte", StringLibrary::bytes)
            .one(
                    "char",
                    a -> IntStream.rangeClosed(1, a.count())
                            .mapToObj(i -> Character.toString(a.integer(i) & 0xFF))
                            .collect(joining()))
            .one("format", Printf::format)
            .many("find", StringLibrary::find)
            .many("match", a -> {
                PatternMatcher matcher = matcher(a, offset(a.string(1), a.integer(3, 1)));
                return matcher.find() ? matcher.capturesOrWhole() : new Object[1];
            })
            .one("gmatch", StringLibrary::matches)
            .one("gfind", StringLibrary::matches)
            .many("gsub", StringLibrary::substitute);

    private StringLibrary() {}

    static Library.Single mapping(IntUnaryOperator mapping) {
        return a -> {
            a.budget.reserve(2L * a.string(1).length());
            return Utf8.mapRunes(a.string(1), mapping);
        };
    }

    /** Where a range starts that Lua gives by its first position, which may count from the end. */
    private static int offset(String text, int position) {
        return Math.max(0, position < 0 ? text.length() + position : position - 1);
    }

    /** Where a range ends that Lua gives by its last position. */
    private static int limit(String text, int position) {
        return position < 0 ? text.length() + position + 1 : Math.min(position, text.length());
    }

    private static String substring(Arguments a) {
        String text = a.string(1);
        int from = offset(text, a.integer(2));
        int to = limit(text, a.integer(3, -1));
        return from < to ? text.substring(from, to) : "";
    }

    private static Object[] bytes(Arguments a) {
        String text = a.string(1);
        int first = a.integer(2, 1);
        // Unlike C Lua, gopher-lua runs to the end unless it is given exactly one position.
        int last = a.count() == 2 ? first : a.integer(3, -1);
        return BaseLibrary.results(offset(text, first), limit(text, last) - 1, i -> (double) text.charAt(i));
    }

    private static PatternMatcher matcher(Arguments a, int from) {
        return new PatternMatcher(a.string(1), a.string(2), from, a.budget);
    }

    private static Object[] find(Arguments a) {
        int from = a.string(2).isEmpty() ? 0 : offset(a.string(1), a.integer(3, 1));
        if (Values.truthy(a.get(4))) {
            int at = a.budget.indexOf(a.string(1), a.string(2), from);
            return at < 0
                    ? new Object[1]
                    : Values.of(at + 1.0, (double) at + a.string(2).length());
        }
        PatternMatcher matcher = matcher(a, from);
        return matcher.find()
                ? Values.prepend(matcher.start() + 1.0, Values.prepend((double) matcher.end(), matcher.captures()))
                : new Object[1];
    }

    private static Builtin matches(Arguments a) {
        a.budget.reserve(MATCHER_BYTES);
        PatternMatcher matcher = matcher(a, 0);
        return new Builtin(
                "gmatch", call -> matcher.find() ? matcher.capturesOrWhole() : Values.NONE, a.string(1), a.string(2));
    }

    private static Object[] substitute(Arguments a) {
        String text = a.string(1);
        Object replacement = a.get(3);
        if (!Values.isText(replacement) && !(replacement instanceof Table) && !Values.isFunction(replacement)) {
            throw a.expected(3, "string or table or function");
        }
        int most = a.integer(4, -1);
        PatternMatcher matcher = matcher(a, 0);
        TextBuffer result = new TextBuffer(a.budget);
        int copied = 0;
        int count = 0;
        while (count != most && matcher.find()) {
            result.add(text, copied, matcher.start());
            if (Values.isText(replacement)) {
                expand(a.string(3), matcher, result);
            } else {
                Object value = replacement instanceof Table
                        ? a.machine.operators.index(replacement, matcher.capture(0))
                        : Values.first(a.machine.call(replacement, matcher.capturesOrWhole()));
                if (!Values.truthy(value)) {
                    result.add(matcher.whole());
                } else if (Values.isText(value)) {
                    result.add(Values.text(value));
                }
            }
            copied = matcher.end();
            count++;
        }
        return Values.of(result.add(text, copied, text.length()).text(), (double) count);
    }

    /** Unlike C Lua, gopher-lua keeps a percent sign that escapes nothing. */
    private static void expand(String template, PatternMatcher match, TextBuffer result) {
        int i = 0;
        while (i < template.length()) {
            char escaped = template.charAt(i) == '%' && i + 1 < template.length() ? template.charAt(i + 1) : ' ';
            if (escaped >= '0' && escaped <= '9') {
                result.add(escaped == '0' ? match.whole() : Values.text(match.capture(escaped - '1')));
                i += 2;
            } else {
                result.add(template, i, i + 1);
                i += escaped == '%' ? 2 : 1;
            }
        }
    }
}
