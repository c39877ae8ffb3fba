package dev.plimsoll.script;

import com.google.common.base.Ascii;

/** A script or rule is wrong or went too far. The message starts with the line, if there is one; callers add the rest. */
public final class ScriptException extends RuntimeException {
    private static final int LONGEST_MESSAGE = 1000;

    private final boolean limitExceeded;

    private ScriptException(String message, boolean limitExceeded) {
        super(Ascii.truncate(message, LONGEST_MESSAGE, "..."));
        this.limitExceeded = limitExceeded;
    }

    static ScriptException error(int line, String message) {
        return new ScriptException(located(line, message), false);
    }

    static ScriptException limit(int line, String message) {
        return new ScriptException(located(line, message), true);
    }

    private static String located(int line, String message) {
        return line > 0 ? "line " + line + ": " + message : message;
    }

    /** Whether it was stopped at the time or memory limit, rather than being wrong. */
    public boolean limitExceeded() {
        return limitExceeded;
    }
}
