package dev.plimsoll.script.lua.vm;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** An error that {@code pcall} can catch. It learns its line from the innermost running function. */
public final class LuaError extends RuntimeException {
    private final transient @Nullable Object value;
    private final int level;
    private @Nullable String explanation;
    private String chunk = "";
    private int line;
    private boolean located;

    public LuaError(String message) {
        this(message, 1);
    }

    /** The level is that of Lua's {@code error}: 0 blames nobody, 1 the running function, 2 its caller. */
    public LuaError(@Nullable Object value, int level) {
        super(null, null, false, false);
        this.value = value;
        this.level = level;
    }

    /** Scripts that catch the error still see gopher-lua's words, which they may pass on; people read these. */
    LuaError explained(String clearer) {
        explanation = clearer;
        return this;
    }

    void locate(Frame innermost) {
        if (!located) {
            located = true;
            Frame blamed = requireNonNullElse(innermost.atLevel(level), innermost);
            chunk = blamed.closure.code.chunk;
            line = blamed.line();
        }
    }

    public int line() {
        return line;
    }

    public String describe() {
        if (explanation != null) {
            return Utf8.decode(explanation);
        }
        return value instanceof String || value instanceof Double
                ? Utf8.decode(Values.text(value))
                : "error raised with a " + Values.type(value) + " value";
    }

    /** What a script sees when it catches this. */
    public @Nullable Object caught() {
        return (value instanceof String text && level > 0 && located) ? chunk + ":" + line + ": " + text : value;
    }
}
