package dev.plimsoll.script;

import com.google.common.base.Ascii;

/** A script or rule is wrong or went too far. The message starts with the line, if there is one; callers add the rest. */
public final class ScriptException extends RuntimeException {
    private static final int LONGEST_MESSAGE = 1000;

    private final String redacted;
    private final boolean limitExceeded;

    private ScriptException(int line, String message, String redacted, boolean limitExceeded) {
        super(located(line, message));
        this.redacted = located(line, redacted);
        this.limitExceeded = limitExceeded;
    }

    /** The message must follow from the script's text alone. */
    public static ScriptException error(int line, String message) {
        return new ScriptException(line, message, message, false);
    }

    /** The message may quote what the script read. */
    public static ScriptException raised(int line, String message, String redacted) {
        return new ScriptException(line, message, redacted, false);
    }

    /** No error of the language, so that no script can catch it. */
    public static ScriptException limit(int line, String message) {
        return new ScriptException(line, message, message, true);
    }

    /** A limit that was reached, with the line that was running. */
    public ScriptException at(int line) {
        return limit(line, redacted);
    }

    private static String located(int line, String message) {
        return (line > 0 ? "line " + line + ": " : "") + Ascii.truncate(message, LONGEST_MESSAGE, "...");
    }

    /** The message without anything that the script may have read from its input. */
    public String redacted() {
        return redacted;
    }

    /** Whether it was stopped at a limit, rather than being wrong. */
    public boolean limitExceeded() {
        return limitExceeded;
    }
}
