package dev.plimsoll.script.lua.vm;

import dev.plimsoll.script.Sizes;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.luaj.vm2.Lua;

/** What Lua's operators do, metamethods included. The messages are gopher-lua's, since scripts may pass them on. */
public final class Operators {
    static final String NOT_CALLABLE = "attempt to call a non-function object";
    private static final int LONGEST_CHAIN = 100;
    private static final List<String> ARITHMETIC = List.of("add", "sub", "mul", "div", "mod", "pow");

    private final Machine machine;

    Operators(Machine machine) {
        this.machine = machine;
    }

    public @Nullable Table metatable(@Nullable Object value) {
        if (value instanceof Table table) {
            return table.metatable;
        }
        return value instanceof String ? machine.stringLibrary : null;
    }

    public @Nullable Object metamethod(@Nullable Object value, String event) {
        Table metatable = metatable(value);
        return metatable == null ? null : metatable.get(event);
    }

    Object callHandler(@Nullable Object value) {
        Object handler = metamethod(value, "__call");
        if (handler == null || !Values.isFunction(handler)) {
            throw new LuaError(NOT_CALLABLE);
        }
        return handler;
    }

    public @Nullable Object index(@Nullable Object start, @Nullable Object key) {
        Object value = start;
        for (int i = 0; i < LONGEST_CHAIN; i++) {
            Object found = value instanceof Table table ? table.get(key) : null;
            if (found != null) {
                return found;
            }
            Object handler = metamethod(value, "__index");
            if (handler == null) {
                indexable(value, key);
                return null;
            } else if (Values.isFunction(handler)) {
                return machine.callForOne(handler, value, key);
            }
            value = handler;
        }
        throw new LuaError("too many recursions in gettable");
    }

    void assign(@Nullable Object start, @Nullable Object key, @Nullable Object assigned) {
        Object value = start;
        for (int i = 0; i < LONGEST_CHAIN; i++) {
            Object handler = metamethod(value, "__newindex");
            if (handler == null || (value instanceof Table table && table.get(key) != null)) {
                store(indexable(value, key), key, assigned);
                return;
            } else if (Values.isFunction(handler)) {
                machine.call(handler, Values.of(value, key, assigned));
                return;
            }
            value = handler;
        }
        throw new LuaError("too many recursions in settable");
    }

    public void store(Table table, @Nullable Object key, @Nullable Object value) {
        machine.budget.allocate(LiveMemory.storedBytes(value));
        table.set(key, value);
    }

    private static Table indexable(@Nullable Object value, @Nullable Object key) {
        if (value instanceof Table table) {
            return table;
        }
        throw new LuaError(
                "attempt to index a non-table object(" + Values.type(value) + ") with key '" + Values.text(key) + "'");
    }

    @Nullable
    Object arithmetic(int opcode, @Nullable Object left, @Nullable Object right) {
        Double a = Values.number(left);
        Double b = Values.number(right);
        if (a == null || b == null) {
            return overloaded(ARITHMETIC.get(opcode - Lua.OP_ADD), left, right);
        }
        return switch (opcode) {
            case Lua.OP_ADD -> a + b;
            case Lua.OP_SUB -> a - b;
            case Lua.OP_MUL -> a * b;
            case Lua.OP_DIV -> a / b;
            case Lua.OP_MOD -> Numbers.modulo(a, b);
            default -> Math.pow(a, b);
        };
    }

    private @Nullable Object overloaded(String operation, @Nullable Object left, @Nullable Object right) {
        Object handler = metamethod(left, "__" + operation);
        if (handler == null) {
            handler = metamethod(right, "__" + operation);
        }
        if (handler == null) {
            throw new LuaError("cannot perform " + operation + " operation between " + Values.type(left) + " and "
                    + Values.type(right));
        }
        return machine.callForOne(handler, left, right);
    }

    public @Nullable Object negate(@Nullable Object value) {
        Double number = Values.number(value);
        if (number != null) {
            return -number;
        }
        Object handler = metamethod(value, "__unm");
        if (handler == null) {
            throw new LuaError("__unm undefined").explained("attempt to negate a " + Values.type(value) + " value");
        }
        return machine.callForOne(handler, value);
    }

    public @Nullable Object length(@Nullable Object value) {
        if (value instanceof String text) {
            return (double) text.length();
        }
        if (!(value instanceof Table table)) {
            throw new LuaError("__len undefined")
                    .explained("attempt to get the length of a " + Values.type(value) + " value");
        }
        Object handler = metamethod(table, "__len");
        return handler == null ? (Object) (double) table.length() : machine.callForOne(handler, table);
    }

    /** Joins the registers from {@code first} to {@code last}, which are temporaries, from the right. */
    @Nullable
    Object concatenate(Object[] registers, int first, int last) {
        int end = last;
        while (end > first) {
            int start = end + 1;
            while (start > first && Values.isText(registers[start - 1])) {
                start--;
            }
            if (start < end) {
                registers[start] = join(registers, start, end);
            } else {
                start = end - 1;
                registers[start] = overloaded("concat", registers[start], registers[end]);
            }
            Arrays.fill(registers, start + 1, end + 1, null);
            end = start;
        }
        return registers[first];
    }

    private String join(Object[] registers, int first, int last) {
        String[] pieces = new String[last - first + 1];
        long length = 0;
        for (int i = 0; i < pieces.length; i++) {
            pieces[i] = Values.text(registers[first + i]);
            length += pieces[i].length();
        }
        machine.budget.allocate(Sizes.stringBytes(length));
        return String.join("", pieces);
    }

    boolean equal(@Nullable Object left, @Nullable Object right) {
        if (Values.rawEqual(left, right)) {
            return true;
        }
        Object handler = left instanceof Table ? shared("__eq", left, right) : null;
        return handler != null && Values.truthy(machine.callForOne(handler, left, right));
    }

    public boolean less(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Double a && right instanceof Double b) {
            return a < b;
        } else if (left instanceof String a && right instanceof String b) {
            return a.compareTo(b) < 0;
        }
        Object handler = shared("__lt", left, right);
        if (handler == null) {
            throw incomparable(left, right);
        }
        return Values.truthy(machine.callForOne(handler, left, right));
    }

    boolean lessOrEqual(@Nullable Object left, @Nullable Object right) {
        if (left instanceof Double a && right instanceof Double b) {
            return a <= b;
        } else if (left instanceof String a && right instanceof String b) {
            return a.compareTo(b) <= 0;
        }
        Object handler = shared("__le", left, right);
        if (handler != null) {
            return Values.truthy(machine.callForOne(handler, left, right));
        }
        Object opposite = shared("__lt", left, right);
        if (opposite == null) {
            throw incomparable(left, right);
        }
        return !Values.truthy(machine.callForOne(opposite, right, left));
    }

    private static LuaError incomparable(@Nullable Object left, @Nullable Object right) {
        return new LuaError("attempt to compare " + Values.type(left) + " with " + Values.type(right));
    }

    /** In 5.1 a comparison is overloaded only if both sides have the same handler. */
    private @Nullable Object shared(String event, @Nullable Object left, @Nullable Object right) {
        Object handler = metamethod(left, event);
        return handler != null && handler.equals(metamethod(right, event)) ? handler : null;
    }

    public @Nullable Object text(@Nullable Object value) {
        Object handler = metamethod(value, "__tostring");
        return handler == null ? Values.text(value) : machine.callForOne(handler, value);
    }
}
