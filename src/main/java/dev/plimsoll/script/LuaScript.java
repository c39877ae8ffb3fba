package dev.plimsoll.script;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;

/** A script in the dialect of gopher-lua, compiled once. Any number of threads may call it; calls share nothing. */
public final class LuaScript {
    private static final String BYTE_ORDER_MARK = "\uFEFF";

    private final Code code;

    private LuaScript(Code code) {
        this.code = code;
    }

    /** Throws a {@link ScriptException} if the syntax is wrong. */
    public static LuaScript compile(String source) {
        String text = source.startsWith(BYTE_ORDER_MARK) ? source.substring(1) : source;
        Budget budget = new Budget(new ScriptLimits(Duration.ofSeconds(30), Long.MAX_VALUE), () -> 0);
        try {
            return new LuaScript(Code.compile(Utf8.encode(text), Code.DEFAULT_CHUNK, budget::step));
        } catch (Budget.Exceeded e) {
            throw ScriptException.limit(0, "the script takes too long to compile");
        }
    }

    /**
     * Runs the script in a fresh state, sets {@code global} to {@code value}, and calls {@code evaluate(value)}.
     *
     * @return the table that it returns. That may share subtrees with {@code value}, so change neither. An empty table
     *     is an object unless it came in as an array.
     * @throws ScriptException if the script fails, reaches a limit or returns anything but a table of named fields
     */
    public ObjectNode evaluate(String global, JsonNode value, ScriptLimits limits) {
        return evaluate(global, value, limits, Clock.system(ZoneId.systemDefault()));
    }

    /** As above, with the clock and zone that {@code os.time} and {@code os.date} see. */
    public ObjectNode evaluate(String global, JsonNode value, ScriptLimits limits, Clock clock) {
        Machine machine = null;
        try {
            machine = new Machine(limits, clock);
            return run(machine, global, value);
        } catch (LuaError e) {
            throw ScriptException.error(e.line(), e.describe());
        } catch (Budget.Exceeded e) {
            throw ScriptException.limit(
                    machine == null || machine.frame == null ? 0 : machine.frame.line(), e.reason());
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
            throw new LuaError("the script must define a global function named evaluate");
        }
        Object result = machine.callForOne(function, argument);
        if (!(result instanceof Table)) {
            throw new LuaError("evaluate must return a table, but returned " + Values.type(result));
        }
        if (new LuaToJson(machine.budget).value(result) instanceof ObjectNode fields) {
            return fields;
        }
        throw new LuaError("evaluate must return a table with named fields, but returned a list");
    }
}
