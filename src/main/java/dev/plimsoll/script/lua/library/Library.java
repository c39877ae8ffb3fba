package dev.plimsoll.script.lua.library;

import dev.plimsoll.script.lua.vm.Arguments;
import dev.plimsoll.script.lua.vm.Builtin;
import dev.plimsoll.script.lua.vm.Table;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Named built-ins, which hold no state. Each call of a script gets a table of its own for them. */
final class Library {
    private final Map<String, Object> members = new LinkedHashMap<>();

    /** A function with one result, which may be any kind of Java number. */
    Library one(String name, Single body) {
        return many(name, arguments -> {
            Object result = body.apply(arguments);
            return new Object[] {result instanceof Number number ? (Object) number.doubleValue() : result};
        });
    }

    Library many(String name, Function<Arguments, Object[]> body) {
        return constant(name, new Builtin(name, body));
    }

    Library constant(String name, Object value) {
        members.put(name, value);
        return this;
    }

    void addTo(Table table) {
        members.forEach(table::set);
    }

    @FunctionalInterface
    interface Single {
        @Nullable
        Object apply(Arguments arguments);
    }
}
