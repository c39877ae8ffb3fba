package dev.plimsoll.script;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.cluster.YamlText;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    private static final ScriptLimits LITTLE_TIME = new ScriptLimits(Duration.ofMillis(40), 1 << 30);
    private static final ScriptLimits LITTLE_MEMORY = new ScriptLimits(Duration.ofMinutes(1), 1 << 20);

    private static ObjectNode run(String body, ScriptLimits limits) {
        return LuaScript.compile("function evaluate() " + body + " end").evaluate("obj", Json.object(), limits);
    }

    private static void assertStopped(Runnable call, String flag) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        ScriptException.class,
                        e -> assertThat(e.limitExceeded()).isTrue())
                .hasMessageContaining(flag);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "while true do end",
                "::again:: goto again",
                "while true do pcall(function() while true do end end) end",
                "xpcall(error, function() while true do end end)",
                "while true do coroutine.resume(coroutine.create(function() while true do end end)) end",
                "local function f() return f() end f()",
                "string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')",
                "string.find(('a'):rep(4e6), ('a'):rep(2e6) .. 'b', 1, true)",
                "require('strings').LastIndex(('a'):rep(4e6), ('a'):rep(2e6) .. 'b')",
                "string.find(('('):rep(1e6), '%b()')",
                "table.sort({1, 2}, function() while true do end end)",
                "loadstring('while true do end')()",
                "load(function() return ' ' end)"
            })
    void endlessWorkIsStopped(String body) {
        assertStopped(() -> run(body, LITTLE_TIME), "--script-timeout");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "local s = 'x' while true do s = s .. s end",
                "pcall(string.rep, 'x', 2^40)",
                "local t = {} while true do t[#t + 1] = #t end",
                "local t = {} for i = 1, 1e9 do t['k' .. i] = true end",
                "local t while true do t = {t} end",
                "local f while true do local g = f f = function() return g end end",
                "local s = ('x'):rep(1e4) s:gsub('.', s)",
                "local s, t = ('x'):rep(1e4), {} for i = 1, 1e4 do t[i] = s end table.concat(t)",
                "local s, t = ('x'):rep(1e4), {} for i = 1, 1e4 do t[i] = s end pcall(require('json').encode, t)",
                "local s, t = ('x'):rep(1e5), {} while true do t[#t + 1] = s:sub(2):gmatch('.') end",
                "local t = {} while true do local c = coroutine.wrap(function() local s = ('x'):rep(1e5) coroutine.yield() end) c() t[#t + 1] = c end",
                "require('strings').Split(('x'):rep(1e5), '')",
                "string.format(('%999999s'):rep(10), unpack({1, 2, 3, 4, 5, 6, 7, 8, 9, 10}))",
                "local function f(...) f(...) end f(unpack({}, 1, 99999))",
                "local t = {} for i = 1, 60 do t = {a = t, b = t} end return t"
            })
    void endlessGrowthIsStopped(String body) {
        assertStopped(() -> run(body, LITTLE_MEMORY), "memory limit of 1Mi");
    }

    @Test
    void garbageDoesNotCount() {
        assertThat(run(
                        "local s = '' for i = 1, 5000 do s = s .. 'some text ' local t = {i} end return {n = #s}",
                        LITTLE_MEMORY))
                .hasToString("{\"n\":50000}");
    }

    @Test
    void aLimitNamesTheLine() {
        assertStopped(() -> run("\n\npcall(string.rep, 'x', 1e9)", LITTLE_MEMORY), "line 3: ");
    }

    @Test
    void aHealthCheckOverTenThousandObjectsFitsTheDefaultMemory() {
        JsonNode pod = YamlText.parse("""
                metadata: {name: web, namespace: shop, labels: {app: web}, creationTimestamp: null}
                spec: {containers: [{name: web, image: web}]}
                status: {conditions: [{type: Ready, status: "True"}, {type: PodScheduled, status: "True"}]}
                """, "pod");
        ArrayNode pods = Json.MAPPER.createArrayNode().addAll(Collections.nCopies(10_000, pod));
        LuaScript script = LuaScript.compile("""
                function evaluate()
                  local entries = {}
                  for _, pod in ipairs(resources) do
                    for _, c in ipairs(pod.status.conditions) do
                      if c.type == "Ready" then
                        table.insert(entries, {resource = pod, status = "Healthy", message = pod.metadata.name .. " is up"})
                      end
                    end
                  end
                  return {resources = entries}
                end""");
        ScriptLimits limits = new ScriptLimits(Duration.ofMinutes(1), ScriptLimits.DEFAULT.memoryBytes());
        assertThat(script.evaluate("resources", pods, limits).get("resources")).hasSize(10_000);
    }

    @Test
    void celIsStoppedEvenWhereErrorsAreSwallowed() {
        ObjectNode resource = Json.tree(Map.of("n", IntStream.range(0, 1000).toArray()));
        CelRule slow = CelRule.compile(
                "resource.n.exists(a, resource.n.exists(b, resource.n.exists(c, resource.n.exists(d, d < 0)))) || true");
        assertStopped(() -> slow.test(resource, LITTLE_TIME), "--script-timeout");
        CelRule greedy = CelRule.compile("['xxxxxxxx']" + ".map(s, s + s + s + s)".repeat(14) + ".size() > 0 || true");
        assertStopped(() -> greedy.test(resource, LITTLE_MEMORY), "--script-memory");
        assertThat(CelRule.compile("resource.n.map(x, x * 2).size() == 1000").test(resource, LITTLE_MEMORY))
                .isTrue();
    }
}
