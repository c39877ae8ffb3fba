package dev.plimsoll.feature.placement.extender;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.function.Consumer;

/**
 * Walks over JSON, checking its syntax and building nothing. A call from the scheduler is megabytes of text that only
 * has to be found and copied back, and Jackson needs several times the whole call's budget just to pass over it.
 */
final class JsonCursor {
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final int END = -1;

    /** In bytes. Enough for a node's name. A longer key is read as an empty one. */
    private static final int LONGEST_KEY = 256;

    private final byte[] text;
    private int at;
    private int depth;

    JsonCursor(byte[] text) {
        this.text = text;
    }

    /** The offset of the next byte. */
    int offset() {
        return at;
    }

    /** Moves to the next token, and tells whether it starts with this character. */
    boolean sees(char first) {
        return peek() == first;
    }

    boolean atEnd() {
        return peek() == END;
    }

    /**
     * Passes over the object here. {@code visit} gets each key whose value is not null, and must pass over that value.
     */
    void members(Consumer<String> visit) {
        for (boolean more = open('{', '}'); more; more = next('}')) {
            peek();
            int from = at;
            skipString();
            String key = at - from > LONGEST_KEY ? "" : decode(text, from, at);
            expect(':');
            if (sees('n')) {
                skipValue();
            } else {
                visit.accept(key);
            }
        }
    }

    /** Passes over the object here, and leaves that key's value to {@code read}. */
    void member(String wanted, Runnable read) {
        members(key -> {
            if (key.equalsIgnoreCase(wanted)) {
                read.run();
            } else {
                skipValue();
            }
        });
    }

    /** Broken syntax is reported as that, not as a wrong shape. */
    void requireValue(char first, String message) {
        if (!sees(first)) {
            skipValue();
            throw new BadInputException(message);
        }
    }

    /** Passes over the list here. {@code visit} must pass over one item each time. */
    void items(Runnable visit) {
        for (boolean more = open('[', ']'); more; more = next(']')) {
            visit.run();
        }
    }

    void skipValue() {
        switch (peek()) {
            case '"' -> skipString();
            case '{' -> {
                for (boolean more = open('{', '}'); more; more = next('}')) {
                    skipString();
                    expect(':');
                    skipValue();
                }
            }
            case '[' -> {
                for (boolean more = open('[', ']'); more; more = next(']')) {
                    skipValue();
                }
            }
            case 't' -> skipWord("true");
            case 'f' -> skipWord("false");
            case 'n' -> skipWord("null");
            default -> skipNumber();
        }
    }

    /** Returns whether the bytes between the quotes are the text itself, one for each character. */
    boolean skipString() {
        expect('"');
        int from = at;
        boolean plain = true;
        while (true) {
            skipOrdinaryWords();
            int c = current();
            if (c < ' ') {
                throw unexpected();
            }
            at++;
            if (c == '"') {
                break;
            }
            if (c == '\\') {
                skipEscape();
            }
            plain &= c != '\\' && c < 0x80;
        }
        if (!plain && !Utf8.isWellFormed(text, from, at - from)) {
            throw new BadInputException("the body is not valid JSON: the text at byte " + from + " is not UTF-8");
        }
        return plain;
    }

    /** The text of a string that has been passed over, given with its quotes. */
    static String decode(byte[] text, int from, int to) {
        String raw = new String(text, from + 1, to - from - 2, UTF_8);
        try {
            return raw.indexOf('\\') < 0 ? raw : Json.MAPPER.readValue('"' + raw + '"', String.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Eight bytes at a time, up to the first quote, backslash, control character or byte outside ASCII. */
    private void skipOrdinaryWords() {
        int i = at;
        for (; i <= text.length - Long.BYTES; i += Long.BYTES) {
            long word = (long) WORDS.get(text, i);
            // A subtraction sets a byte's top bit where it goes below zero. Borrows only disturb later bytes.
            long special = (word
                            | (word - EACH_BYTE * ' ')
                            | ((word ^ (EACH_BYTE * '"')) - EACH_BYTE)
                            | ((word ^ (EACH_BYTE * '\\')) - EACH_BYTE))
                    & (EACH_BYTE << 7);
            if (special != 0) {
                i += Long.numberOfTrailingZeros(special) / Byte.SIZE;
                break;
            }
        }
        at = i;
    }

    private void skipEscape() {
        if (take('u')) {
            for (int i = 0; i < 4; i++) {
                skipOneOf("0123456789abcdefABCDEF");
            }
        } else {
            skipOneOf("\"\\/bfnrt");
        }
    }

    private void skipNumber() {
        take('-');
        if (!take('0')) {
            skipDigits();
        }
        if (take('.')) {
            skipDigits();
        }
        if (take('e') || take('E')) {
            if (!take('+')) {
                take('-');
            }
            skipDigits();
        }
    }

    private void skipDigits() {
        int from = at;
        while (current() >= '0' && current() <= '9') {
            at++;
        }
        if (at == from) {
            throw unexpected();
        }
    }

    private void skipWord(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (!take(word.charAt(i))) {
                throw unexpected();
            }
        }
    }

    private void skipOneOf(String allowed) {
        if (allowed.indexOf(current()) < 0) {
            throw unexpected();
        }
        at++;
    }

    /** Returns whether the object or list has anything in it. */
    private boolean open(char opening, char closing) {
        expect(opening);
        if (++depth > Manifests.DEFAULT_MAX_NESTING) {
            throw new BadInputException(
                    "the body is too complex: it nests deeper than " + Manifests.DEFAULT_MAX_NESTING);
        }
        return !sees(closing) || next(closing);
    }

    /** Returns whether another item follows. */
    private boolean next(char closing) {
        if (sees(',')) {
            at++;
            return true;
        }
        expect(closing);
        depth--;
        return false;
    }

    private void expect(char token) {
        if (!sees(token)) {
            throw unexpected();
        }
        at++;
    }

    private boolean take(char c) {
        boolean there = current() == c;
        if (there) {
            at++;
        }
        return there;
    }

    private int peek() {
        int c = current();
        while (c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t')) {
            at++;
            c = current();
        }
        return c;
    }

    private int current() {
        return at < text.length ? text[at] & 0xff : END;
    }

    private BadInputException unexpected() {
        return new BadInputException("the body is not valid JSON: "
                + (at < text.length ? "unexpected character at byte " + at : "it ends too early"));
    }
}
