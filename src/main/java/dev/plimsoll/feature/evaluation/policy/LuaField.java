package dev.plimsoll.feature.evaluation.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import dev.plimsoll.feature.evaluation.result.ScriptTable;
import dev.plimsoll.script.LazyJson;
import dev.plimsoll.script.ScriptException;
import dev.plimsoll.script.ScriptLimits;
import dev.plimsoll.script.lua.LuaScript;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Lua field of a policy. Its errors name the field. */
final class LuaField {
    private static final int OBJECTS_PER_TIME_LIMIT = 1000;
    // Every way to the clock or to chance: by name, or through the table of globals.
    private static final Pattern UNREPEATABLE = Pattern.compile("\\b(os|random|_G|getfenv|load|loadstring|package)\\b");

    private final String field;
    private final LuaScript lua;
    private final PolicySettings settings;
    private final boolean repeatable;

    private LuaField(String field, String source, PolicySettings settings) {
        this.field = field;
        this.settings = settings;
        repeatable = !UNREPEATABLE.matcher(source).find();
        try {
            lua = LuaScript.compile(source, settings.scripts());
        } catch (ScriptException e) {
            throw new PolicyException(field, e);
        }
    }

    static Optional<LuaField> of(String field, @Nullable String source, PolicySettings settings) {
        return Strings.isNullOrEmpty(source) ? Optional.empty() : Optional.of(new LuaField(field, source, settings));
    }

    /** Whether the same input always gives the same result, so that a result may be remembered. */
    boolean repeatable() {
        return repeatable;
    }

    ScriptTable onObject(CachedObject candidate) {
        return call("obj", candidate.object(), settings.scripts());
    }

    ScriptTable onList(List<CachedObject> candidates) {
        return call(
                "resources",
                LazyJson.array(() -> Lists.transform(candidates, CachedObject::object)),
                settings.scripts().timesAsLong(1 + candidates.size() / OBJECTS_PER_TIME_LIMIT));
    }

    private ScriptTable call(String global, JsonNode value, ScriptLimits limits) {
        try {
            ScriptTable result =
                    new ScriptTable(lua.evaluate(global, value, limits, settings.printer()), field + ": result");
            // Nothing uses a top-level message, but Sveltos refuses one that is no string.
            var unused = result.text("message");
            return result;
        } catch (ScriptException e) {
            throw new PolicyException(field, e);
        }
    }
}
