package dev.plimsoll.evaluation.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.script.LuaScript;
import dev.plimsoll.script.ScriptException;
import dev.plimsoll.script.ScriptLimits;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A Lua field of a policy. Its errors name the field. */
final class Script {
    private static final Logger LOG = Logger.getLogger(Script.class);
    // Every way to the clock or to chance: by name, or through the table of globals.
    private static final Pattern UNREPEATABLE = Pattern.compile("\\b(os|random|_G|getfenv|load|loadstring|package)\\b");

    private final String field;
    private final LuaScript lua;
    private final ScriptLimits limits;
    private final boolean repeatable;

    private Script(String field, String source, ScriptLimits limits) {
        this.field = field;
        this.limits = limits;
        repeatable = !UNREPEATABLE.matcher(source).find();
        try {
            lua = LuaScript.compile(source);
        } catch (ScriptException e) {
            throw new PolicyException(field, String.valueOf(e.getMessage()));
        }
    }

    static Optional<Script> of(String field, @Nullable String source, ScriptLimits limits) {
        return Strings.isNullOrEmpty(source) ? Optional.empty() : Optional.of(new Script(field, source, limits));
    }

    /** Whether the same input always gives the same result, so that a result may be remembered. */
    boolean repeatable() {
        return repeatable;
    }

    Returned onObject(JsonNode object, Candidate candidate) {
        return call("obj", object, field + ", on " + candidate);
    }

    Returned onList(List<Candidate> candidates) {
        ArrayNode objects = Json.MAPPER.createArrayNode();
        candidates.forEach(candidate -> objects.add(candidate.object()));
        return call("resources", objects, field);
    }

    private Returned call(String global, JsonNode value, String where) {
        try {
            Returned result = new Returned(lua.evaluate(global, value, limits), where + ": result");
            String message = result.text("message");
            if (!message.isEmpty()) {
                LOG.debugf("%s says: %s", where, Ascii.truncate(message, 500, "..."));
            }
            return result;
        } catch (ScriptException e) {
            throw new PolicyException(where, String.valueOf(e.getMessage()));
        }
    }
}
