package dev.plimsoll.script.lua.vm;

import org.jspecify.annotations.Nullable;

/** A function that can be left and taken up again. {@link Machine#resume} drives it. */
public final class Coroutine {
    final Object body;
    public Status status = Status.SUSPENDED;
    /** Where it yielded; null before its first run. */
    public @Nullable Frame frame;

    public Coroutine(Object body) {
        this.body = body;
    }

    public enum Status {
        SUSPENDED,
        RUNNING,
        NORMAL,
        DEAD
    }
}
