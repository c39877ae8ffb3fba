package dev.plimsoll.script.lua.vm;

import dev.plimsoll.script.CallBudget;
import dev.plimsoll.script.ScriptLimits;
import dev.plimsoll.script.Sizes;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The whole state of one call of a script, and the ways into Lua code from Java. It belongs to one thread. */
public final class Machine {
    /** {@link Interpreter} knows this by identity; its body runs only where no coroutine can be left. */
    public static final Builtin YIELD = new Builtin("yield", arguments -> {
        throw new LuaError("can not yield from outside of a coroutine, or across pcall, a metamethod or a callback");
    });

    private static final int DEEPEST_REENTRY = 160;

    public final Clock clock;
    public final Consumer<String> printer;
    public final CallBudget budget;
    public final Operators operators = new Operators(this);
    public final Table globals;
    /** Also the metatable of strings, as in gopher-lua. */
    public final Table stringLibrary;
    /** {@code package.loaded}. */
    public final Table modules;

    /** The innermost Lua call. After a limit was hit it still tells where. */
    public @Nullable Frame frame;

    public @Nullable Coroutine coroutine;

    public @Nullable SplittableRandom random;

    /** What only Java's stack refers to: arguments of running built-ins, and frames that wait for a coroutine. */
    private final List<@Nullable Object> pinned = new ArrayList<>();

    private int reentries;

    public Machine(ScriptLimits limits, Clock clock, Consumer<String> printer, Consumer<Table> stringFunctions) {
        this.clock = clock;
        this.printer = printer;
        budget = new CallBudget(limits, this::liveBytes);
        globals = new Table(budget);
        modules = new Table(budget);
        stringLibrary = Table.lazy(budget, table -> {
            stringFunctions.accept(table);
            table.set("__index", table);
        });
    }

    private long liveBytes() {
        return LiveMemory.of(Values.of(globals, stringLibrary, modules, frame, coroutine, pinned.toArray()), budget);
    }

    public Closure load(Code code) {
        return new Closure(code, globals, null);
    }

    public @Nullable Object callForOne(@Nullable Object function, @Nullable Object... arguments) {
        return Values.first(call(function, arguments));
    }

    public Object[] call(@Nullable Object function, Object[] arguments) {
        Frame outer = frame;
        reenter();
        try {
            Object[] results;
            if (function instanceof Closure closure) {
                results = new Interpreter(this, null).run(new Frame(closure, arguments, outer, true, budget));
            } else if (function instanceof Builtin builtin) {
                results = callBuiltin(builtin, arguments);
            } else {
                results = call(operators.callHandler(function), Values.prepend(function, arguments));
            }
            frame = outer;
            return results;
        } catch (LuaError e) {
            unwind(e, outer);
            throw e;
        } finally {
            reentries--;
        }
    }

    Object[] callBuiltin(Builtin builtin, Object[] arguments) {
        long mark = budget.reserved();
        pinned.add(arguments);
        try {
            Object[] results = builtin.body.apply(new Arguments(this, builtin.name, arguments));
            budget.releaseTo(mark);
            for (Object result : results) {
                if (result instanceof String text) {
                    budget.allocate(Sizes.stringBytes(text.length()));
                }
            }
            return results;
        } finally {
            pinned.remove(pinned.size() - 1);
            budget.releaseTo(mark);
        }
    }

    /** Runs it until it yields or ends, and gives what it passed. Its errors are thrown on. */
    public Object[] resume(Coroutine resumed, Object[] arguments) {
        if (resumed.status != Coroutine.Status.SUSPENDED) {
            throw new LuaError(
                    "can not resume a " + (resumed.status == Coroutine.Status.DEAD ? "dead" : "running") + " thread",
                    0);
        }
        Frame outer = frame;
        Coroutine resumer = coroutine;
        reenter();
        pinned.add(outer);
        switchTo(resumed, Coroutine.Status.NORMAL);
        try {
            Object[] results = proceed(resumed, arguments);
            frame = outer;
            return results;
        } catch (LuaError e) {
            unwind(e, outer);
            throw e;
        } finally {
            switchTo(resumer, resumed.frame == null ? Coroutine.Status.DEAD : Coroutine.Status.SUSPENDED);
            pinned.remove(pinned.size() - 1);
            reentries--;
        }
    }

    private Object[] proceed(Coroutine resumed, Object[] arguments) {
        Frame suspended = resumed.frame;
        resumed.frame = null;
        if (suspended != null) {
            suspended.receive(arguments);
            return new Interpreter(this, resumed).run(suspended);
        }
        return resumed.body instanceof Closure body
                ? new Interpreter(this, resumed).run(new Frame(body, arguments, null, true, budget))
                : call(resumed.body, arguments);
    }

    private void switchTo(@Nullable Coroutine next, Coroutine.Status statusOfCurrent) {
        if (coroutine != null) {
            coroutine.status = statusOfCurrent;
        }
        coroutine = next;
        if (next != null) {
            next.status = Coroutine.Status.RUNNING;
        }
    }

    /** Only calls that pass through Java use its stack, and these are counted. */
    private void reenter() {
        budget.step();
        if (reentries >= DEEPEST_REENTRY) {
            throw new LuaError("stack overflow");
        }
        reentries++;
    }

    private void unwind(LuaError error, @Nullable Frame outer) {
        if (frame != null) {
            error.locate(frame);
        }
        frame = outer;
    }
}
