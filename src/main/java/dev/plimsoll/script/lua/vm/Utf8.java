package dev.plimsoll.script.lua.vm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.util.function.IntUnaryOperator;

/** A Lua string is bytes. It is kept in a Java string with one byte to a char, which the JVM stores compactly. */
public final class Utf8 {
    private Utf8() {}

    public static String encode(String text) {
        return CharMatcher.ascii().matchesAllOf(text) ? text : new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    public static String decode(String bytes) {
        return CharMatcher.ascii().matchesAllOf(bytes) ? bytes : new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    public static String ofRune(int rune) {
        return encode(Character.toString(Character.isValidCodePoint(rune) ? rune : 0xFFFD));
    }

    /** Go's case mapping: one code point for one, whatever the locale. */
    public static String mapRunes(String bytes, IntUnaryOperator mapping) {
        StringBuilder mapped = new StringBuilder(bytes.length());
        decode(bytes).codePoints().map(mapping).forEach(mapped::appendCodePoint);
        return encode(mapped.toString());
    }
}
