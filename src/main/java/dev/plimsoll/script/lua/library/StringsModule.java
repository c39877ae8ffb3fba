package dev.plimsoll.script.lua.library;

import dev.plimsoll.script.Sizes;
import dev.plimsoll.script.lua.vm.Arguments;
import dev.plimsoll.script.lua.vm.Table;
import dev.plimsoll.script.lua.vm.TextBuffer;
import dev.plimsoll.script.lua.vm.Utf8;
import dev.plimsoll.script.lua.vm.Values;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** {@code require("strings")}: Go's package of that name. Offsets are in bytes from 0, and -1 means not found. */
final class StringsModule {

    static final Library MEMBERS = new Library()
            .one("Compare", a -> Integer.signum(a.string(1).compareTo(a.string(2))))
            .one("Contains", a -> index(a, a.string(2)) >= 0)
            .one("ContainsAny", a -> first(a, anyOf(a)) >= 0)
            .one("ContainsFunc", a -> first(a, function(a)) >= 0)
            .one("ContainsRune", a -> index(a, Utf8.ofRune(a.integer(2))) >= 0)
            .one("Count", a -> occurrences(a, -1, at -> {}))
            .one("Cut", StringsModule::cut)
            .many("CutPrefix", a -> Values.of(withoutPrefix(a), a.string(1).startsWith(a.string(2))))
            .many("CutSuffix", a -> Values.of(withoutSuffix(a), a.string(1).endsWith(a.string(2))))
            .one("EqualFold", a -> Utf8.decode(a.string(1)).equalsIgnoreCase(Utf8.decode(a.string(2))))
            .one("Fields", a -> fields(a, StringsModule::isSpace))
            .one("FieldsFunc", a -> fields(a, function(a)))
            .one("HasPrefix", a -> a.string(1).startsWith(a.string(2)))
            .one("HasSuffix", a -> a.string(1).endsWith(a.string(2)))
            .one("Index", a -> index(a, a.string(2)))
            .one("IndexAny", a -> first(a, anyOf(a)))
            .one("IndexByte", a -> a.string(1).indexOf(a.integer(2) & 0xFF))
            .one("IndexFunc", a -> first(a, function(a)))
            .one("IndexRune", a -> index(a, Utf8.ofRune(a.integer(2))))
            .one("Join", StringsModule::join)
            .one("LastIndex", StringsModule::lastIndex)
            .one("LastIndexAny", a -> last(a, anyOf(a)))
            .one("LastIndexByte", a -> a.string(1).lastIndexOf(a.integer(2) & 0xFF))
            .one("LastIndexFunc", a -> last(a, function(a)))
            .one("Map", StringsModule::map)
            .one("Repeat", a -> {
                if (a.integer(2) < 0) {
                    throw a.bad(2, "negative Repeat count");
                }
                return TextBuffer.repeat(a.budget, a.string(1), a.integer(2));
            })
            .one("Replace", a -> replace(a, a.integer(4)))
            .one("ReplaceAll", a -> replace(a, -1))
            .one("Split", a -> split(a, false, -1))
            .one("SplitAfter", a -> split(a, true, -1))
            .one("SplitAfterN", a -> split(a, true, a.integer(3)))
            .one("SplitN", a -> split(a, false, a.integer(3)))
            .one("Title", StringsModule::title)
            .one("ToLower", StringLibrary.mapping(Character::toLowerCase))
            .one("ToTitle", StringLibrary.mapping(Character::toTitleCase))
            .one("ToUpper", StringLibrary.mapping(Character::toUpperCase))
            .one("Trim", a -> trim(a, anyOf(a), true, true))
            .one("TrimFunc", a -> trim(a, function(a), true, true))
            .one("TrimLeft", a -> trim(a, anyOf(a), true, false))
            .one("TrimLeftFunc", a -> trim(a, function(a), true, false))
            .one("TrimPrefix", StringsModule::withoutPrefix)
            .one("TrimRight", a -> trim(a, anyOf(a), false, true))
            .one("TrimRightFunc", a -> trim(a, function(a), false, true))
            .one("TrimSpace", a -> trim(a, StringsModule::isSpace, true, true))
            .one("TrimSuffix", StringsModule::withoutSuffix);

    private StringsModule() {}

    private static boolean isSpace(int rune) {
        return Character.isSpaceChar(rune) || (rune >= 9 && rune <= 13) || rune == 0x85;
    }

    /** Where the character ends that starts at this offset. */
    private static int runeEnd(String bytes, int at) {
        int end = at + 1;
        while (bytes.charAt(at) >= 0xC0
                && end < Math.min(bytes.length(), at + 4)
                && (bytes.charAt(end) & 0xC0) == 0x80) {
            end++;
        }
        return end;
    }

    private static int rune(Arguments a, String bytes, int at) {
        a.budget.step();
        return Utf8.decode(bytes.substring(at, runeEnd(bytes, at))).codePointAt(0);
    }

    private static IntPredicate anyOf(Arguments a) {
        String characters = Utf8.decode(a.string(2));
        return rune -> characters.indexOf(rune) >= 0;
    }

    private static IntPredicate function(Arguments a) {
        Object function = a.function(2);
        return rune -> Values.truthy(a.machine.callForOne(function, (double) rune));
    }

    private static int index(Arguments a, String wanted) {
        return a.budget.indexOf(a.string(1), wanted, 0);
    }

    private static int lastIndex(Arguments a) {
        String text = a.string(1);
        String wanted = a.string(2);
        int at = text.length() - wanted.length();
        while (at >= 0 && !text.startsWith(wanted, at)) {
            a.budget.step();
            at--;
        }
        return Math.max(-1, at);
    }

    private static IntStream offsets(Arguments a, IntPredicate test) {
        String text = a.string(1);
        return IntStream.iterate(0, at -> at < text.length(), at -> runeEnd(text, at))
                .filter(at -> test.test(rune(a, text, at)));
    }

    private static int first(Arguments a, IntPredicate test) {
        return offsets(a, test).findFirst().orElse(-1);
    }

    private static int last(Arguments a, IntPredicate test) {
        return offsets(a, test).max().orElse(-1);
    }

    private static String trim(Arguments a, IntPredicate unwanted, boolean left, boolean right) {
        String text = a.string(1);
        int from = first(a, unwanted.negate());
        if (from < 0) {
            return "";
        }
        return text.substring(left ? from : 0, right ? runeEnd(text, last(a, unwanted.negate())) : text.length());
    }

    private static String withoutPrefix(Arguments a) {
        String text = a.string(1);
        return text.startsWith(a.string(2)) ? text.substring(a.string(2).length()) : text;
    }

    private static String withoutSuffix(Arguments a) {
        String text = a.string(1);
        return text.endsWith(a.string(2))
                ? text.substring(0, text.length() - a.string(2).length())
                : text;
    }

    private static Table cut(Arguments a) {
        String text = a.string(1);
        int at = index(a, a.string(2));
        a.budget.reserve(Sizes.stringBytes(text.length()));
        Table parts = new Table(a.budget);
        parts.set("before", at < 0 ? text : text.substring(0, at));
        parts.set("after", at < 0 ? "" : text.substring(at + a.string(2).length()));
        parts.set("found", at >= 0);
        return parts;
    }

    /** Visits the places of the second argument in the first, all if {@code most} is negative. "" is between characters. */
    private static int occurrences(Arguments a, int most, IntConsumer visitor) {
        String text = a.string(1);
        String wanted = a.string(2);
        int count = 0;
        int at = index(a, wanted);
        while (at >= 0 && count != most) {
            visitor.accept(at);
            count++;
            if (at == text.length()) {
                break;
            }
            at = a.budget.indexOf(text, wanted, wanted.isEmpty() ? runeEnd(text, at) : at + wanted.length());
        }
        return count;
    }

    private static String replace(Arguments a, int most) {
        String text = a.string(1);
        String replacement = a.string(3);
        TextBuffer result = new TextBuffer(a.budget);
        int[] copied = {0};
        occurrences(a, most, at -> {
            result.add(text, copied[0], at).add(replacement);
            copied[0] = at + a.string(2).length();
        });
        return result.add(text, copied[0], text.length()).text();
    }

    private static @Nullable Table split(Arguments a, boolean keepSeparator, int most) {
        if (most == 0) {
            return null;
        }
        String text = a.string(1);
        String separator = a.string(2);
        Table pieces = new Table(a.budget);
        if (text.isEmpty() && separator.isEmpty()) {
            return pieces;
        }
        int from = 0;
        while (pieces.length() != most - 1) {
            int at = separator.isEmpty() ? runeEnd(text, from) : a.budget.indexOf(text, separator, from);
            if (at < 0 || at == text.length()) {
                break;
            }
            addPiece(a, pieces, from, keepSeparator ? at + separator.length() : at);
            from = at + separator.length();
        }
        addPiece(a, pieces, from, text.length());
        return pieces;
    }

    private static Table fields(Arguments a, IntPredicate separator) {
        String text = a.string(1);
        Table pieces = new Table(a.budget);
        int[] from = {0};
        IntStream.concat(offsets(a, separator), IntStream.of(text.length())).forEach(at -> {
            if (at > from[0]) {
                addPiece(a, pieces, from[0], at);
            }
            from[0] = at < text.length() ? runeEnd(text, at) : at;
        });
        return pieces;
    }

    private static void addPiece(Arguments a, Table pieces, int from, int to) {
        a.budget.reserve(Sizes.stringBytes(to - from));
        pieces.append(a.string(1).substring(from, to));
    }

    /** Whatever is not a string is left out. */
    private static String join(Arguments a) {
        String separator = a.string(2);
        TextBuffer joined = new TextBuffer(a.budget);
        boolean[] started = {false};
        a.table(1).forEach((key, value) -> {
            if (value instanceof String piece) {
                joined.add(started[0] ? separator : "").add(piece);
                started[0] = true;
            }
        });
        return joined.text();
    }

    private static String map(Arguments a) {
        Object function = a.function(1);
        String text = a.string(2);
        TextBuffer result = new TextBuffer(a.budget);
        for (int at = 0; at < text.length(); at = runeEnd(text, at)) {
            if (!(a.machine.callForOne(function, (double) rune(a, text, at)) instanceof Double mapped)) {
                throw a.bad(1, "the function must return a number");
            }
            result.add(mapped < 0 ? "" : Utf8.ofRune(mapped.intValue()));
        }
        return result.text();
    }

    private static @Nullable Object title(Arguments a) {
        boolean[] inWord = {false};
        return StringLibrary.mapping(rune -> {
                    int mapped = inWord[0] ? rune : Character.toTitleCase(rune);
                    inWord[0] = rune < 128 ? Character.isLetterOrDigit(rune) || rune == '_' : !isSpace(rune);
                    return mapped;
                })
                .apply(a);
    }
}
