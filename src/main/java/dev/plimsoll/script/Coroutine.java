package dev.plimsoll.script;

import org.jspecify.annotations.Nullable;

/** A function that can be left and taken up again. {@link Machine#resume} drives it. */
final class Coroutine {
    final Object body;
    Status status = Status.SUSPENDED;
    /** Where it yielded; null before its first run. */
    @Nullable
    Frame frame;

    Coroutine(Object body) {
        this.body = body;
    }

    enum Status {
        SUSPENDED,
        RUNNING,
        NORMAL,
        DEAD
    }
}
