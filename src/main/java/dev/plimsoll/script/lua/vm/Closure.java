package dev.plimsoll.script.lua.vm;

import org.jspecify.annotations.Nullable;

/** A Lua function: code, the variables it captured and the table that holds its globals. */
public final class Closure {
    public final Code code;
    final Cell[] upvalues;
    /** Holds the implicit {@code arg} of an enclosing function. */
    final @Nullable Table argScope;

    public Table environment;

    Closure(Code code, Table environment, @Nullable Table argScope) {
        this.code = code;
        this.upvalues = new Cell[code.upvalues.length];
        this.environment = environment;
        this.argScope = argScope;
    }

    /** A captured variable: a register while its block runs, and on its own afterwards. */
    static final class Cell {
        Object[] holder;
        int index;

        Cell(Object[] holder, int index) {
            this.holder = holder;
            this.index = index;
        }

        void close() {
            holder = new Object[] {holder[index]};
            index = 0;
        }
    }
}
