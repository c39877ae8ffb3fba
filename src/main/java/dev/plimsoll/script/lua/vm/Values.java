package dev.plimsoll.script.lua.vm;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lua's values are null, {@link Boolean}, {@link Double}, {@link String} (see {@link Utf8}), {@link Table},
 * {@link Closure}, {@link Builtin} and {@link Coroutine}.
 */
public final class Values {
    public static final Object[] NONE = {};

    private Values() {}

    public static Object[] of(@Nullable Object... values) {
        return values;
    }

    public static @Nullable Object first(Object[] values) {
        return values.length == 0 ? null : values[0];
    }

    public static Object[] prepend(@Nullable Object first, Object[] rest) {
        Object[] all = new Object[rest.length + 1];
        all[0] = first;
        System.arraycopy(rest, 0, all, 1, rest.length);
        return all;
    }

    public static boolean truthy(@Nullable Object value) {
        return value instanceof Boolean flag ? flag : value != null;
    }

    public static boolean isFunction(@Nullable Object value) {
        return value instanceof Closure || value instanceof Builtin;
    }

    public static boolean isText(@Nullable Object value) {
        return value instanceof String || value instanceof Double;
    }

    public static boolean rawEqual(@Nullable Object a, @Nullable Object b) {
        return (a instanceof Double x && b instanceof Double y)
                ? x.doubleValue() == y.doubleValue()
                : Objects.equals(a, b);
    }

    /** The value as arithmetic sees it, or null. */
    public static @Nullable Double number(@Nullable Object value) {
        if (value instanceof Double number) {
            return number;
        }
        return value instanceof String text ? Numbers.coerce(text) : null;
    }

    public static String type(@Nullable Object value) {
        if (value == null) {
            return "nil";
        } else if (value instanceof Boolean) {
            return "boolean";
        } else if (value instanceof Double) {
            return "number";
        } else if (value instanceof String) {
            return "string";
        } else if (value instanceof Table) {
            return "table";
        }
        return value instanceof Coroutine ? "thread" : "function";
    }

    /** {@code tostring} without metamethods. */
    public static String text(@Nullable Object value) {
        if (value == null) {
            return "nil";
        } else if (value instanceof Double number) {
            return Numbers.text(number);
        } else if (value instanceof String || value instanceof Boolean) {
            return value.toString();
        }
        return type(value) + ": 0x" + Integer.toHexString(System.identityHashCode(value));
    }
}
