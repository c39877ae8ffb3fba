package dev.plimsoll.script.lua.library;

import com.google.common.base.Ascii;
import dev.plimsoll.script.Sizes;
import dev.plimsoll.script.lua.vm.Arguments;
import dev.plimsoll.script.lua.vm.Builtin;
import dev.plimsoll.script.lua.vm.Coroutine;
import dev.plimsoll.script.lua.vm.Machine;

/** {@code coroutine}. */
final class CoroutineLibrary {
    static final Library MEMBERS = new Library()
            .constant("yield", Machine.YIELD)
            .one("create", CoroutineLibrary::create)
            .one("running", a -> a.machine.coroutine)
            .one("status", a -> Ascii.toLowerCase(given(a).status.name()))
            .many("resume", a -> {
                Coroutine coroutine = given(a);
                return BaseLibrary.protect(() -> a.machine.resume(coroutine, a.from(2)));
            })
            .one("wrap", a -> {
                Coroutine coroutine = create(a);
                return new Builtin("wrap", call -> call.machine.resume(coroutine, call.from(1)), coroutine);
            });

    private CoroutineLibrary() {}

    private static Coroutine create(Arguments a) {
        a.budget.reserve(3L * Sizes.OBJECT_BYTES);
        return new Coroutine(a.function(1));
    }

    private static Coroutine given(Arguments a) {
        if (a.get(1) instanceof Coroutine coroutine) {
            return coroutine;
        }
        throw a.expected(1, "thread");
    }
}
