package dev.plimsoll.script.lua.vm;

import dev.plimsoll.script.CallBudget;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a built-in was called with. Positions count from 1, as in Lua's messages. */
public final class Arguments {
    public final Machine machine;
    public final CallBudget budget;
    private final String function;
    private final Object[] values;

    Arguments(Machine machine, String function, Object[] values) {
        this.machine = machine;
        this.budget = machine.budget;
        this.function = function;
        this.values = values;
    }

    public int count() {
        return values.length;
    }

    public @Nullable Object get(int position) {
        return position <= values.length ? values[position - 1] : null;
    }

    public Object[] from(int position) {
        return position > values.length ? Values.NONE : Arrays.copyOfRange(values, position - 1, values.length);
    }

    /** Any value, nil too, as long as one was passed. */
    public @Nullable Object any(int position) {
        if (position > values.length) {
            throw bad(position, "value expected");
        }
        return get(position);
    }

    public String string(int position) {
        if (!Values.isText(get(position))) {
            throw expected(position, "string");
        }
        return Values.text(get(position));
    }

    public String string(int position, String fallback) {
        return get(position) == null ? fallback : string(position);
    }

    public double number(int position) {
        Double number = Values.number(get(position));
        if (number == null) {
            throw expected(position, "number");
        }
        return number;
    }

    public int integer(int position) {
        return (int) number(position);
    }

    public int integer(int position, int fallback) {
        return get(position) == null ? fallback : integer(position);
    }

    public Table table(int position) {
        if (get(position) instanceof Table table) {
            return table;
        }
        throw expected(position, "table");
    }

    public Object function(int position) {
        Object value = get(position);
        if (value == null || !Values.isFunction(value)) {
            throw expected(position, "function");
        }
        return value;
    }

    public LuaError expected(int position, String type) {
        return bad(position, type + " expected, got " + Values.type(get(position)));
    }

    public LuaError bad(int position, String reason) {
        return new LuaError("bad argument #" + position + " to " + function + " (" + reason + ")");
    }
}
