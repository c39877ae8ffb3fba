package dev.plimsoll.script;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lua's values are null, {@link Boolean}, {@link Double}, {@link String} (see {@link Utf8}), {@link Table},
 * {@link Closure}, {@link Builtin} and {@link Coroutine}.
 */
final class Values {
    static final Object[] NONE = {};

    private Values() {}

    static Object[] of(@Nullable Object... values) {
        return values;
    }

    static @Nullable Object first(Object[] values) {
        return values.length == 0 ? null : values[0];
    }

    static Object[] prepend(@Nullable Object first, Object[] rest) {
        Object[] all = new Object[rest.length + 1];
        all[0] = first;
        System.arraycopy(rest, 0, all, 1, rest.length);
        return all;
    }

    static boolean truthy(@Nullable Object value) {
        return value instanceof Boolean flag ? flag : value != null;
    }

    static boolean isFunction(@Nullable Object value) {
        return value instanceof Closure || value instanceof Builtin;
    }

    static boolean isText(@Nullable Object value) {
        return value instanceof String || value instanceof Double;
    }

    static boolean rawEqual(@Nullable Object a, @Nullable Object b) {
        return (a instanceof Double x && b instanceof Double y)
                ? x.doubleValue() == y.doubleValue()
                : Objects.equals(a, b);
    }

    /** The value as arithmetic sees it, or null. */
    static @Nullable Double number(@Nullable Object value) {
        if (value instanceof Double number) {
            return number;
        }
        return value instanceof String text ? Numbers.coerce(text) : null;
    }

    static String type(@Nullable Object value) {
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
    static String text(@Nullable Object value) {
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
