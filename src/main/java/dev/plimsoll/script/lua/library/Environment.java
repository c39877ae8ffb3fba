package dev.plimsoll.script.lua.library;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Preconditions;
import com.google.common.collect.ImmutableMap;
import dev.plimsoll.script.ScriptLimits;
import dev.plimsoll.script.lua.vm.Arguments;
import dev.plimsoll.script.lua.vm.LuaError;
import dev.plimsoll.script.lua.vm.Machine;
import dev.plimsoll.script.lua.vm.Table;
import dev.plimsoll.script.lua.vm.Values;
import java.time.Clock;
import java.util.Base64;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Everything that a script can name. What is not listed here does not exist, so nothing leads to the host. */
public final class Environment {
    private static final Map<String, Library> STANDARD = ImmutableMap.of(
            "table", TableLibrary.MEMBERS,
            "math", MathLibrary.MEMBERS,
            "os", OsLibrary.MEMBERS,
            "coroutine", CoroutineLibrary.MEMBERS);
    private static final Map<String, Library> ON_REQUEST =
            Map.of("json", JsonModule.MEMBERS, "strings", StringsModule.MEMBERS);
    private static final Library HELPERS = new Library()
            .one("require", Environment::require)
            .one("getLabel", a -> lookUp(a.table(1), "metadata", "labels", a.string(2)))
            .one("getAnnotation", a -> lookUp(a.table(1), "metadata", "annotations", a.string(2)))
            .one("getResource", a -> a.table(1).get(a.string(2)))
            .many("base64Encode", a -> recode(a, Base64.getEncoder()::encode))
            .many("base64Decode", a -> recode(a, Environment::decodeBase64));

    private Environment() {}

    /** With the methods of strings, and no globals until {@link #install}. */
    public static Machine machine(ScriptLimits limits, Clock clock, Consumer<String> printer) {
        return new Machine(limits, clock, printer, StringLibrary.MEMBERS::addTo);
    }

    public static void install(Machine machine) {
        Table globals = machine.globals;
        BaseLibrary.MEMBERS.addTo(globals);
        HELPERS.addTo(globals);
        register(machine, "_G", globals);
        register(machine, "string", machine.stringLibrary);
        STANDARD.forEach((name, library) -> register(machine, name, Table.lazy(machine.budget, library::addTo)));
        register(machine, "package", Table.lazy(machine.budget, table -> {
            table.set("loaded", machine.modules);
            table.set("preload", new Table(machine.budget));
        }));
    }

    private static void register(Machine machine, String name, Table module) {
        machine.globals.set(name, module);
        machine.modules.set(name, module);
    }

    private static Object require(Arguments a) {
        String name = a.string(1);
        Object loaded = a.machine.modules.get(name);
        if (loaded != null) {
            return loaded;
        }
        Object loader = lookUp(a.machine.modules, "package", "preload", name);
        if (loader != null) {
            Object module = requireNonNullElse(a.machine.callForOne(loader, name), true);
            a.machine.modules.set(name, module);
            return module;
        }
        Library library = ON_REQUEST.get(name);
        if (library == null) {
            throw new LuaError("module " + name + " not found: Plimsoll offers json and strings");
        }
        Table module = Table.lazy(a.budget, library::addTo);
        a.machine.modules.set(name, module);
        return module;
    }

    private static @Nullable Object lookUp(Table object, String... path) {
        Object value = object;
        for (String key : path) {
            value = value instanceof Table table ? table.get(key) : null;
        }
        return value;
    }

    private static Object[] recode(Arguments a, UnaryOperator<byte[]> coding) {
        String text = a.string(1, "");
        if (text.isEmpty()) {
            return BaseLibrary.failure("provided string is empty");
        }
        a.budget.reserve(4L * text.length());
        try {
            return Values.of(new String(coding.apply(text.getBytes(ISO_8859_1)), ISO_8859_1));
        } catch (IllegalArgumentException e) {
            return BaseLibrary.failure("illegal base64 data");
        }
    }

    /** Go skips line ends and, unlike Java, insists on padding. */
    private static byte[] decodeBase64(byte[] encoded) {
        String text = CharMatcher.anyOf("\r\n").removeFrom(new String(encoded, ISO_8859_1));
        Preconditions.checkArgument(text.length() % 4 == 0);
        return Base64.getDecoder().decode(text);
    }
}
