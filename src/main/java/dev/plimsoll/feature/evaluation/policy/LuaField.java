package dev.plimsoll.feature.evaluation.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.feature.evaluation.result.ScriptTable;
import dev.plimsoll.script.LazyJson;
import dev.plimsoll.script.ScriptException;
import dev.plimsoll.script.ScriptLimits;
import dev.plimsoll.script.lua.LuaScript;
import java.time.Clock;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;

/** A Lua field of a policy. Its errors name the field. */
final class LuaField {
    private static final int OBJECTS_PER_TIME_LIMIT = 1000;
    // Every way to the clock or to chance: by name, or through the table of globals.
    private static final Pattern UNREPEATABLE = Pattern.compile("\\b(os|random|_G|getfenv|load|loadstring|package)\\b");

    private final String field;
    private final LuaScript lua;
    private final PolicySettings settings;
    private final boolean repeatable;

    LuaField(String field, String source, PolicySettings settings) {
        this.field = field;
        this.settings = settings;
        repeatable = !UNREPEATABLE.matcher(source).find();
        try {
            lua = LuaScript.compile(source, settings.scripts());
        } catch (ScriptException e) {
            throw new PolicyException(field, e);
        }
    }

    /** Whether the same input always gives the same result, so that a result may be remembered. */
    boolean repeatable() {
        return repeatable;
    }

    ScriptTable onObject(CachedObject object) {
        return call("obj", object.object(), settings.scripts());
    }

    ScriptTable onList(List<CachedObject> objects) {
        return call(
                "resources",
                LazyJson.array(() -> Lists.transform(objects, CachedObject::object)),
                settings.scripts().timesAsLong(1 + objects.size() / OBJECTS_PER_TIME_LIMIT));
    }

    private ScriptTable call(String global, JsonNode value, ScriptLimits limits) {
        try {
            ScriptTable result = new ScriptTable(
                    lua.evaluate(global, value, limits, settings.printer(), Clock.system(ZoneId.systemDefault())),
                    field + ": result");
            // Nothing uses a top-level message, but Sveltos refuses one that is no string.
            var unused = result.text("message");
            return result;
        } catch (ScriptException e) {
            throw new PolicyException(field, e);
        }
    }
}
