package dev.plimsoll.script.lua.library;

import com.google.common.base.Ascii;
import dev.plimsoll.script.ScriptException;
import dev.plimsoll.script.lua.vm.Arguments;
import dev.plimsoll.script.lua.vm.Builtin;
import dev.plimsoll.script.lua.vm.Closure;
import dev.plimsoll.script.lua.vm.Code;
import dev.plimsoll.script.lua.vm.Frame;
import dev.plimsoll.script.lua.vm.LuaError;
import dev.plimsoll.script.lua.vm.Numbers;
import dev.plimsoll.script.lua.vm.Table;
import dev.plimsoll.script.lua.vm.TextBuffer;
import dev.plimsoll.script.lua.vm.Utf8;
import dev.plimsoll.script.lua.vm.Values;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lua's global functions, less those that open files. */
final class BaseLibrary {

    private static final int MOST_RESULTS = 100_000;

    private static final int LONGEST_PRINT = 1000;
    private static final Builtin NEXT = new Builtin("next", a -> {
        Object[] pair = a.table(1).next(a.get(2));
        return pair.length == 0 ? new Object[1] : pair;
    });
    private static final Builtin NEXT_ITEM = new Builtin("ipairs", a -> {
        int position = a.integer(2) + 1;
        Object item = a.table(1).at(position);
        return item == null ? Values.NONE : Values.of((double) position, item);
    });

    static final Library MEMBERS = new Library()
            .constant("_VERSION", "Lua 5.1")
            .constant("next", NEXT)
            .many("pairs", a -> Values.of(NEXT, a.table(1), null))
            .many("ipairs", a -> Values.of(NEXT_ITEM, a.table(1), 0.0))
            .one("type", a -> Values.type(a.any(1)))
            .one("tostring", a -> a.machine.operators.text(a.any(1)))
            .one("tonumber", BaseLibrary::toNumber)
            .many("select", BaseLibrary::select)
            .many("unpack", BaseLibrary::unpack)
            .one("rawequal", a -> Values.rawEqual(a.any(1), a.any(2)))
            .one("rawget", a -> a.table(1).get(a.any(2)))
            .one("rawset", a -> {
                a.machine.operators.store(a.table(1), a.any(2), a.any(3));
                return a.get(1);
            })
            .one("getmetatable", a -> {
                Object mask = a.machine.operators.metamethod(a.any(1), "__metatable");
                return mask != null ? mask : a.machine.operators.metatable(a.get(1));
            })
            .one("setmetatable", BaseLibrary::setMetatable)
            .one("getfenv", a -> subject(a) instanceof Closure closure ? closure.environment : a.machine.globals)
            .one("setfenv", BaseLibrary::setEnvironment)
            .many("assert", a -> {
                if (!Values.truthy(a.get(1))) {
                    throw new LuaError(a.string(2, "assertion failed!"));
                }
                return a.from(1);
            })
            .many("error", a -> {
                throw new LuaError(a.get(1), a.integer(2, 1));
            })
            .many("pcall", a -> protect(() -> a.machine.call(a.get(1), a.from(2))))
            .many("xpcall", BaseLibrary::callWithHandler)
            .many("loadstring", a -> load(a, a.string(1)))
            .many("load", BaseLibrary::loadPieces)
            .one("collectgarbage", a -> "count".equals(a.get(1)) ? a.budget.estimate() / 1024.0 : 0.0)
            .many("print", BaseLibrary::print);

    private BaseLibrary() {}

    /** True and the results, or false and the error. A limit is no Lua error, and passes through. */
    static Object[] protect(Supplier<Object[]> action) {
        try {
            return Values.prepend(true, action.get());
        } catch (LuaError e) {
            return Values.of(false, e.caught());
        }
    }

    private static Object[] callWithHandler(Arguments a) {
        Object handler = a.function(2);
        Object[] outcome = protect(() -> a.machine.call(a.get(1), Values.NONE));
        if (Values.truthy(outcome[0])) {
            return outcome;
        }
        Object[] handled = protect(() -> a.machine.call(handler, new Object[] {outcome[1]}));
        return Values.of(false, handled.length > 1 ? handled[1] : null);
    }

    private static @Nullable Object toNumber(Arguments a) {
        if (a.any(1) instanceof String text) {
            return Numbers.parse(text, a.integer(2, 0));
        }
        return a.get(1) instanceof Double ? a.get(1) : null;
    }

    private static Object[] select(Arguments a) {
        if ("#".equals(a.get(1))) {
            return Values.of(a.count() - 1.0);
        }
        int wanted = a.integer(1);
        int position = wanted < 0 ? a.count() + wanted : Math.min(wanted, a.count());
        if (position < 1) {
            throw a.bad(1, "index out of range");
        }
        return a.from(position + 1);
    }

    private static Object[] unpack(Arguments a) {
        Table table = a.table(1);
        return results(a.integer(2, 1), a.integer(3, table.length()), table::at);
    }

    /** One result for each position from {@code first} to {@code last}. */
    static Object[] results(int first, int last, IntFunction<@Nullable Object> result) {
        if ((long) last - first >= MOST_RESULTS) {
            throw new LuaError("too many results");
        }
        return IntStream.rangeClosed(first, last).mapToObj(result).toArray();
    }

    private static Table setMetatable(Arguments a) {
        Table table = a.table(1);
        if (a.machine.operators.metamethod(table, "__metatable") != null) {
            throw new LuaError("cannot change a protected metatable");
        }
        table.metatable = a.get(2) == null ? null : a.table(2);
        return table;
    }

    /** The function that the first argument is, or whose level it gives. */
    private static @Nullable Object subject(Arguments a) {
        if (Values.isFunction(a.get(1))) {
            return a.get(1);
        }
        int level = a.integer(1, 1);
        Frame frame = level < 1 || a.machine.frame == null ? null : a.machine.frame.atLevel(level);
        return frame == null ? null : frame.closure;
    }

    private static Closure setEnvironment(Arguments a) {
        if (!(subject(a) instanceof Closure closure)) {
            throw new LuaError("cannot change the environment of given object");
        }
        closure.environment = a.table(2);
        return closure;
    }

    private static Object[] loadPieces(Arguments a) {
        TextBuffer source = new TextBuffer(a.budget);
        Object reader = a.function(1);
        while (a.machine.callForOne(reader) instanceof String piece && !piece.isEmpty()) {
            source.add(piece);
        }
        return load(a, source.text());
    }

    private static Object[] load(Arguments a, String source) {

        try {
            return Values.of(a.machine.load(Code.compile(source, a.string(2, Code.DEFAULT_CHUNK), a.budget)));
        } catch (ScriptException e) {
            a.budget.rethrow();
            return failure(e.getMessage());
        }
    }

    /** The Lua way to fail without raising. */
    static Object[] failure(@Nullable String message) {
        return Values.of(null, Utf8.encode(String.valueOf(message)));
    }

    private static Object[] print(Arguments a) {
        TextBuffer line = new TextBuffer(a.budget);
        for (int i = 1; i <= a.count(); i++) {
            line.add(i > 1 ? "\t" : "").add(Values.text(a.machine.operators.text(a.get(i))));
        }
        a.machine.printer.accept(Ascii.truncate(Utf8.decode(line.text()), LONGEST_PRINT, "..."));
        return Values.NONE;
    }
}
