package dev.plimsoll.script;

import java.util.function.Function;

/** A function written in Java. */
final class Builtin {
    final String name;
    final Function<Arguments, Object[]> body;
    /** What the body keeps alive, for the census. */
    final Object[] captured;

    Builtin(String name, Function<Arguments, Object[]> body, Object... captured) {
        this.name = name;
        this.body = body;
        this.captured = captured;
    }
}
