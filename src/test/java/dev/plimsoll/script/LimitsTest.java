package dev.plimsoll.script;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.script.cel.CelRule;
import dev.plimsoll.script.lua.LuaScript;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitsTest {
    private static final Clock CLOCK = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
    private static final ScriptLimits LITTLE_TIME = new ScriptLimits(Duration.ofMillis(40), 1 << 30);
    private static final ScriptLimits LITTLE_MEMORY = new ScriptLimits(Duration.ofMinutes(1), 1 << 20);

    private static final ScriptLimits PATIENT = new ScriptLimits(Duration.ofMinutes(1), 64 << 20);

    private static ObjectNode run(String body, ScriptLimits limits) {
        return LuaScript.compile("function evaluate() " + body + " end", PATIENT)
                .evaluate("obj", Json.object(), limits, line -> {}, CLOCK);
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
                "loadstring('return ' .. ('a or '):rep(2e5) .. 'a') return {}",
                "local t = {} while true do table.insert(t, 1, 0) end",
                "local a, b = ('x'):rep(4e6), ('x'):rep(4e6) while a == b do end",
                "local t = setmetatable({}, {__index = function(t) while true do end end}) return t.x",
                "require('strings').Trim(('a'):rep(1e6), ('b'):rep(1e6) .. 'a')",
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
    void compilingIsBoundedInSizeAndTime() {
        assertStopped(() -> LuaScript.compile("return " + "a or ".repeat(200_000) + "a", PATIENT), "over the limit");
        assertStopped(
                () -> LuaScript.compile("return " + "a or ".repeat(50_000) + "a", LITTLE_TIME), "--script-timeout");
    }

    @Test
    void greedyCallsWaitForEachOtherAndSmallOnesForNone() throws Exception {
        ScriptLimits shared = new ScriptLimits(Duration.ofMinutes(10), 64 << 20, new ScriptMemory(64 << 20, 384 << 20));
        LuaScript greedy =
                LuaScript.compile("function evaluate() local s = ('x'):rep(1e7) print() return {} end", shared);
        Semaphore holding = new Semaphore(0);
        Semaphore proceed = new Semaphore(0);
        ExecutorService threads = Executors.newFixedThreadPool(3);
        try {
            List<Future<ObjectNode>> calls = IntStream.range(0, 3)
                    .mapToObj(i -> threads.submit(() -> greedy.evaluate(
                            "obj",
                            Json.object(),
                            shared,
                            line -> {
                                holding.release();
                                proceed.acquireUninterruptibly();
                            },
                            CLOCK)))
                    .toList();
            holding.acquire();
            eventually(() -> assertThat(shared.shared().above(8 << 20).free().getQueueLength())
                    .isEqualTo(2));
            assertThat(holding.availablePermits()).isZero();
            assertThat(run("return {small = true}", shared)).hasToString("{\"small\":true}");
            proceed.release(3);
            for (Future<ObjectNode> call : calls) {
                assertThat(call.get()).isEmpty();
            }
        } finally {
            proceed.release(3);
            threads.shutdownNow();
        }
    }

    @Test
    void anInterruptStopsEvenTheShortestCall() {
        LuaScript script = LuaScript.compile("function evaluate() return {} end", PATIENT);
        CelRule rule = CelRule.compile("resource == 1 || true");
        Thread.currentThread().interrupt();
        try {
            assertStopped(() -> script.evaluate("obj", Json.object(), PATIENT, line -> {}, CLOCK), "interrupted");
            assertStopped(() -> rule.test(Json.object(), PATIENT), "interrupted");
        } finally {
            var unused = Thread.interrupted();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(((a{100}){100}){100}){100}",
                "(((a{1,100}){100,}){0,100})",
                "(a{100})(?i){100}(?i){100}",
                "((a{100})\\\\Q\\\\E{100})\\\\Q\\\\E{100}",
                "((a{100}[)]){100}[^])]){100}",
                "((a{100}\\\\)){100}\\\\Q)\\\\E){100}",
                "((a{100}[[:alpha:])]){100}){100}"
            })
    void celRefusesARegularExpressionBeforeWritingItOut(String regex) {
        CelRule rule = CelRule.compile("'aaaa'.matches('" + regex + "') || true");
        assertStopped(() -> rule.test(Json.object(), PATIENT), "regular expression");
    }

    @Test
    void celIgnoresTheCaseOfAnyLetterOrRefusesTo() {
        CelRule rule = CelRule.compile("resource.letter.matches(resource.regex)");
        IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                .filter(letter -> Character.toUpperCase(letter) != letter || Character.toLowerCase(letter) != letter)
                .forEach(letter -> {
                    ObjectNode resource = Json.object()
                            .put("letter", Character.toString(letter))
                            .put("regex", "(?i)\\x{%x}".formatted(letter));
                    if (letter >= 0x1C80 && letter <= 0x1C88) {
                        assertStopped(() -> rule.test(resource, PATIENT), "U+1C80");
                    } else {
                        assertThat(rule.test(resource, PATIENT)).isTrue();
                    }
                });
        CelRule range = CelRule.compile("'a'.matches(r'(?i)[a-\\x{2000}]')");
        assertStopped(() -> range.test(Json.object(), PATIENT), "U+1C80");
    }

    @Test
    void celSearchesAreStoppedInsideTheCall() {
        ObjectNode resource = Json.object().put("text", "a".repeat(4_000_000)).put("part", "a".repeat(2_000_000) + "b");
        for (String rule :
                List.of("resource.text.contains(resource.part)", "matches(resource.text, '(a|.c?){1000}b')")) {
            CelRule search = CelRule.compile(rule);
            assertStopped(() -> search.test(resource, LITTLE_TIME), "--script-timeout");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[a, a]",
                "{'l': a, 'r': a}",
                "[a] + [a]",
                "[[a, a]].filter(b, true)",
                "true ? [a, a] : [a]",
                "[1, 2].map(b, dyn(a))"
            })
    void celCountsASharedPartEachTimeThatItAppears(String doubled) {
        String huge = "[dyn(1)]" + (".map(a, " + doubled + ")").repeat(40);
        CelRule rule = CelRule.compile(huge + " == " + huge + " || true");
        assertStopped(() -> rule.test(Json.object(), LITTLE_MEMORY), "--script-memory");
    }

    @Test
    void celRefusesWhatWouldTakeLongToCompile() {
        assertStopped(() -> CelRule.compile("[1]" + ".map(a, {a: a})".repeat(40) + " == []"), "computed keys");
        assertStopped(() -> CelRule.compile("[" + "[],".repeat(3000) + "] == []"), "terms");
        assertStopped(() -> CelRule.compile("true || ".repeat(10_000) + "true"), "characters");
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
