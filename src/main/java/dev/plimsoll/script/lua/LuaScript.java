package dev.plimsoll.script.lua;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.script.CallBudget;
import dev.plimsoll.script.ScriptException;
import dev.plimsoll.script.ScriptLimits;
import dev.plimsoll.script.lua.library.Environment;
import dev.plimsoll.script.lua.vm.Code;
import dev.plimsoll.script.lua.vm.JsonToLua;
import dev.plimsoll.script.lua.vm.LuaError;
import dev.plimsoll.script.lua.vm.LuaToJson;
import dev.plimsoll.script.lua.vm.Machine;
import dev.plimsoll.script.lua.vm.Table;
import dev.plimsoll.script.lua.vm.Utf8;
import dev.plimsoll.script.lua.vm.Values;
import java.time.Clock;
import java.util.function.Consumer;

/** A script in the dialect of gopher-lua, compiled once. Any number of threads may call it; calls share nothing. */
public final class LuaScript {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private static final int LONGEST_SOURCE = 256 << 10;

    private final Code code;

    private LuaScript(Code code) {
        this.code = code;
    }

    /** Throws a {@link ScriptException} if the syntax is wrong, or compiling takes more than a call may. */
    public static LuaScript compile(String source, ScriptLimits limits) {
        String bytes = Utf8.encode(source.startsWith(BYTE_ORDER_MARK) ? source.substring(1) : source);
        if (bytes.length() > LONGEST_SOURCE) {
            throw ScriptException.limit(
                    0, "the script has " + bytes.length() + " bytes, over the limit of " + LONGEST_SOURCE);
        }
        try (CallBudget budget = new CallBudget(limits, () -> 0)) {
            return new LuaScript(Code.compile(bytes, Code.DEFAULT_CHUNK, budget));
        } catch (ScriptException e) {
            throw e.limitExceeded() ? ScriptException.limit(0, "compiling was " + e.redacted()) : e;
        }
    }

    /**
     * Runs the script in a fresh state, sets {@code global} to {@code value}, and calls {@code evaluate(value)}.
     *
     * @param printer gets each line that the script prints
     * @param clock what {@code os.time} and {@code os.date} see
     * @return the table that it returns. That may share subtrees with {@code value}, so change neither. An empty table
     *     is an object unless it came in as an array.
     * @throws ScriptException if the script fails, reaches a limit or returns anything but a table of named fields
     */
    public ObjectNode evaluate(
            String global, JsonNode value, ScriptLimits limits, Consumer<String> printer, Clock clock) {
        Machine machine = Environment.machine(limits, clock, printer);
        try (CallBudget budget = machine.budget) {
            budget.checkTime();
            return run(machine, global, value);
        } catch (LuaError e) {
            throw ScriptException.raised(e.line(), e.describe(), "the script raised an error");
        } catch (ScriptException e) {
            throw e.limitExceeded() && machine.frame != null ? e.at(machine.frame.line()) : e;
        } catch (StackOverflowError e) {
            // Each kind of nesting is bounded, but a thread with a small stack may not hold all of them at once.
            throw ScriptException.error(0, "stack overflow");
        }
    }

    private ObjectNode run(Machine machine, String global, JsonNode value) {
        Environment.install(machine);
        machine.call(machine.load(code), Values.NONE);
        Object argument = JsonToLua.value(value, machine.budget);
        machine.globals.set(global, argument);
        Object function = machine.globals.get("evaluate");
        if (!Values.isFunction(function)) {
            throw ScriptException.error(0, "the script must define a global function named evaluate");
        }
        Object result = machine.callForOne(function, argument);
        if (!(result instanceof Table)) {
            throw ScriptException.error(0, "evaluate must return a table, but returned " + Values.type(result));
        }
        if (new LuaToJson(machine.budget).value(result) instanceof ObjectNode fields) {
            return fields;
        }
        throw ScriptException.error(0, "evaluate must return a table with named fields, but returned a list");
    }
}
