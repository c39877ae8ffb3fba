package dev.plimsoll.script.lua.vm;

import java.util.function.Function;

/** A function written in Java. */
public final class Builtin {
    public final String name;
    final Function<Arguments, Object[]> body;
    /** What the body keeps alive, for {@link LiveMemory}. */
    final Object[] captured;

    public Builtin(String name, Function<Arguments, Object[]> body, Object... captured) {
        this.name = name;
        this.body = body;
        this.captured = captured;
    }
}
