package dev.plimsoll.script.lua.vm;

import com.google.common.base.CharMatcher;
import java.util.regex.Pattern;

/** Rewrites the few spellings that LuaJ's lexer reads differently from gopher-lua's. Lines keep their numbers. */
final class SourceRewriter {
    private static final CharMatcher LINE_END = CharMatcher.anyOf("\r\n");
    private static final CharMatcher WORD = CharMatcher.forPredicate(c -> c == '_' || Character.isLetterOrDigit(c));
    private static final Pattern TOUCHING_KEYWORD = Pattern.compile("^(\\d++)(and|do|for|function)$");

    private final String text;
    private final StringBuilder rewritten = new StringBuilder();
    private int at;

    private SourceRewriter(String text) {
        this.text = text;
    }

    static String forLuaJ(String text, Runnable progress) {
        SourceRewriter source = new SourceRewriter(text);
        while (source.at < text.length()) {
            progress.run();
            source.token();
        }
        return source.rewritten.toString();
    }

    private void token() {
        char first = text.charAt(at);
        if (first == '"' || first == '\'') {
            quoted(first);
        } else if (text.startsWith("--", at)) {
            copyTo(at + 2);
            if (!longBracket()) {
                int end = LINE_END.indexIn(text, at);
                copyTo(end < 0 ? text.length() : end);
            }
        } else if (WORD.matches(first)) {
            word();
        } else if (!longBracket()) {
            copyTo(at + 1);
        }
    }

    /** A keyword may touch a numeral, as in {@code 3do}, where LuaJ would read on for hex digits. */
    private void word() {
        int end = WORD.negate().indexIn(text, at);
        String word = text.substring(at, end < 0 ? text.length() : end);
        rewritten.append(TOUCHING_KEYWORD.matcher(word).replaceFirst("$1 $2"));
        at += word.length();
    }

    /** Lua 5.1 has no {@code \x} and {@code \z}: as with any unknown escape, they stand for the letter. */
    private void quoted(char quote) {
        copyTo(at + 1);
        while (at < text.length() && text.charAt(at) != quote) {
            if (text.startsWith("\\x", at) || text.startsWith("\\z", at)) {
                at++;
            }
            copyTo(at + (text.charAt(at) == '\\' ? 2 : 1));
        }
        copyTo(at + 1);
    }

    /** LuaJ refuses {@code [[} between plain long brackets, so all get a level that their text cannot close. */
    private boolean longBracket() {
        int second = text.startsWith("[", at) ? CharMatcher.isNot('=').indexIn(text, at + 1) : -1;
        if (second < 0 || text.charAt(second) != '[') {
            return false;
        }
        String closing = "]" + text.substring(at + 1, second) + "]";
        int end = text.indexOf(closing, second + 1);
        if (end < 0) {
            copyTo(text.length());
            return true;
        }
        String body = text.substring(second + 1, end);
        String level = "=".repeat(CharMatcher.is('=').countIn(body) + 1);
        rewritten.append("[" + level + "[" + body + "]" + level + "]");
        at = end + closing.length();
        return true;
    }

    private void copyTo(int end) {
        int stop = Math.min(end, text.length());
        rewritten.append(text, at, stop);
        at = stop;
    }
}
