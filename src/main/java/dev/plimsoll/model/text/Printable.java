package dev.plimsoll.model.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps users' text on its own line of a log or terminal. */
public final class Printable {
    /** Control characters, line and paragraph separators, and the marks that reverse the direction of text. */
    private static final Pattern UNSAFE =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069&&[^\\t]]");

    private Printable() {}

    public static String of(String text) {
        return UNSAFE.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        switch (found.group()) {
                            case "\n" -> "\\n";
                            case "\r" -> "\\r";
                            default -> "\\u%04x".formatted((int) found.group().charAt(0));
                        }));
    }
}
