package dev.plimsoll.script.lua.vm;

import com.google.common.collect.Sets;
import dev.plimsoll.script.CallBudget;
import dev.plimsoll.script.Sizes;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Estimates the memory that a script can still reach, so that its garbage is not held against it. */
public final class LiveMemory {

    private static final int NUMBER_BYTES = 16;

    private final Set<Object> seen = Sets.newIdentityHashSet();
    private final Deque<Object> waiting = new ArrayDeque<>();
    private long bytes;

    private LiveMemory() {}

    /** What storing this in a table adds, beyond what was announced when it was made. */
    public static long storedBytes(@Nullable Object value) {
        return value instanceof Double ? NUMBER_BYTES : 0;
    }

    static long of(Object[] roots, CallBudget budget) {
        LiveMemory memory = new LiveMemory();
        memory.visit(roots);
        while (!memory.waiting.isEmpty()) {
            budget.step();
            long own = memory.measure(memory.waiting.pop());
            memory.bytes += own;
        }
        return memory.bytes;
    }

    private void visit(@Nullable Object value) {
        if (value instanceof Double) {
            bytes += NUMBER_BYTES;
        } else if (value != null && !(value instanceof Boolean) && seen.add(value)) {
            waiting.push(value);
        }
    }

    private long measure(Object value) {
        if (value instanceof String text) {
            return Sizes.stringBytes(text.length());
        } else if (value instanceof Table table) {
            return table.measure(this::visit);
        } else if (value instanceof Object[] array) {
            visitAll(array);
            return Sizes.arrayBytes(array.length);
        } else if (value instanceof Code code) {
            visitAll(code.constants, code.nested);
            return Sizes.OBJECT_BYTES + 2 * Sizes.arrayBytes(code.instructions.length);
        } else if (value instanceof Closure closure) {
            visitAll(closure.code, closure.upvalues, closure.environment, closure.argScope);
        } else if (value instanceof Closure.Cell cell) {
            visit(cell.holder);
        } else if (value instanceof Frame frame) {
            visitAll(frame.closure, frame.registers, frame.varargs, frame.surplus, frame.argScope, frame.caller);
        } else if (value instanceof Coroutine coroutine) {
            visitAll(coroutine.body, coroutine.frame);
        } else if (value instanceof Builtin builtin) {
            visit(builtin.captured);
        }
        return Sizes.OBJECT_BYTES;
    }

    private void visitAll(@Nullable Object... values) {
        for (Object value : values) {
            visit(value);
        }
    }
}
