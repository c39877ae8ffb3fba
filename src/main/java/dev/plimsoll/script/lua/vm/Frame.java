package dev.plimsoll.script.lua.vm;

import dev.plimsoll.script.CallBudget;
import dev.plimsoll.script.Sizes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One running call. Frames are on the heap, so a coroutine needs no thread and {@link LiveMemory} can see every register. */
public final class Frame {
    static final int ALL = -1;
    private static final int DEEPEST = 5000;

    public final Closure closure;
    final Object[] registers;
    final Object[] varargs;
    final @Nullable Frame caller;
    /** Whether returning goes back to Java rather than to the caller's next instruction. */
    final boolean entry;

    private final int depth;
    private Closure.Cell @Nullable [] open;

    /** Holds the variable {@code arg}, where there is an implicit one. */
    @Nullable
    Table argScope;

    int pc;
    /** The register for the first result of the call under way, and how many it wants. */
    int resultsAt;

    int resultsWanted;
    /** Results that were wanted {@link #ALL}, until the next instruction takes them. */
    Object[] surplus = Values.NONE;

    Frame(Closure closure, Object[] arguments, @Nullable Frame caller, boolean entry, CallBudget budget) {
        Code code = closure.code;
        depth = caller == null ? 0 : caller.depth + 1;
        if (depth > DEEPEST) {
            throw new LuaError("stack overflow");
        }
        budget.allocate(Sizes.OBJECT_BYTES + Sizes.arrayBytes(code.registers + arguments.length));
        this.closure = closure;
        this.caller = caller;
        this.entry = entry;
        registers = new Object[code.registers];
        System.arraycopy(arguments, 0, registers, 0, Math.min(arguments.length, code.parameters));
        varargs = code.variadic && arguments.length > code.parameters
                ? Arrays.copyOfRange(arguments, code.parameters, arguments.length)
                : Values.NONE;
        argScope = closure.argScope;
        if (code.needsArg) {
            Table extra = new Table(budget);
            for (int i = 0; i < varargs.length; i++) {
                extra.set(i + 1.0, varargs[i]);
            }
            extra.set("n", (double) varargs.length);
            argScope = new Table(budget);
            argScope.set("arg", extra);
        }
    }

    public int line() {
        return closure.code.lines[Math.max(0, pc - 1)];
    }

    /** Level 1 is this frame, 2 its caller. */
    public @Nullable Frame atLevel(int level) {
        Frame frame = this;
        for (int i = 1; i < level && frame != null; i++) {
            frame = frame.caller;
        }
        return frame;
    }

    void expect(int at, int wanted) {
        resultsAt = at;
        resultsWanted = wanted;
    }

    void receive(Object[] results) {
        if (resultsWanted == ALL) {
            surplus = results;
        }
        for (int i = 0; i < resultsWanted; i++) {
            registers[resultsAt + i] = i < results.length ? results[i] : null;
        }
    }

    /** The registers from {@code from} on. {@link #ALL} of them ends with the results of the call just made. */
    Object[] take(int from, int count) {
        if (count != ALL) {
            return count == 0 ? Values.NONE : Arrays.copyOfRange(registers, from, from + count);
        }
        int fixed = resultsAt - from;
        Object[] all = new Object[fixed + surplus.length];
        System.arraycopy(registers, from, all, 0, fixed);
        System.arraycopy(surplus, 0, all, fixed, surplus.length);
        surplus = Values.NONE;
        return all;
    }

    public Closure.Cell capture(int register) {
        if (open == null) {
            open = new Closure.Cell[registers.length];
        }
        if (open[register] == null) {
            open[register] = new Closure.Cell(registers, register);
        }
        return open[register];
    }

    void closeFrom(int register) {
        for (int i = register; open != null && i < open.length; i++) {
            if (open[i] != null) {
                open[i].close();
                open[i] = null;
            }
        }
    }
}
