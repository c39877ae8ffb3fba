package dev.plimsoll.script.lua;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.script.ScriptException;
import dev.plimsoll.script.ScriptLimits;
import dev.plimsoll.testing.Fuzz;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class LuaFuzzTest {
    private static final Clock CLOCK = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
    private static final ScriptLimits LIMITS = new ScriptLimits(Duration.ofMinutes(1), 1 << 20);
    private static final LuaScript SCRIPT = LuaScript.compile("""
            function evaluate()
              local s, p = obj.subject, obj.pattern
              local found, from, to = pcall(string.find, s, p)
              local replaced, same = pcall(string.gsub, s, p, "%0")
              pcall(string.gsub, s, p, "%2%1")
              pcall(function() for _ in s:gmatch(p) do end end)
              return {
                inside = not found or from == nil or (from >= 1 and to >= from - 1 and to <= #s),
                unchanged = not replaced or same == s,
              }
            end""", LIMITS);

    @Test
    void aPatternMatchesInsideItsSubjectOrIsALuaError() {
        Fuzz.text(
                List.of("^(%a+)=([%w_-]*)$", "%b()", "(.-)%1", "[^]%-a-z]?()", "%s*(%d+%.?%d*)"),
                List.of("%", "(", ")", "%b", "%f", "%0", "%9", "[^", "*", "?", "+", "$", "^", "%]"),
                pattern -> {
                    for (String subject : List.of("", "key=value", "f(a(b)) 1.5 aa]é")) {
                        assertThat(SCRIPT.evaluate(
                                        "obj",
                                        Json.object().put("subject", subject).put("pattern", pattern),
                                        LIMITS,
                                        line -> {},
                                        CLOCK))
                                .isEqualTo(Json.object().put("inside", true).put("unchanged", true));
                    }
                });
    }

    @Test
    void aDamagedScriptGivesAResultOrAScriptError() {
        ScriptLimits brief = new ScriptLimits(Duration.ofMillis(200), 1 << 20);
        Fuzz.text(List.of("""
                        function evaluate() local json, t = require("json"), {3, 1, 2} table.sort(t)
                        return {a = ("%5.2f %q %-3d"):format(1.5, "x", 7), b = json.decode('{"k":[1,"s"]}'), c = table.concat(t, ",", 1, 2),
                        d = os.date("!%Y-%m-%d", 86400), e = tonumber("1f", 16), f = ("abc"):rep(2):sub(-4, 5):byte(1, 2), g = select(2, unpack(t, 1, 3))} end"""), List.of("%", "*", "nil", "1/0", "0/0", "2^53", "-2^63", "2^31", "..", "#"), source -> {
            try {
                assertThat(LuaScript.compile(source, LIMITS)
                                .evaluate("obj", Json.object(), brief, line -> {}, CLOCK)
                                .toString())
                        .startsWith("{");
            } catch (ScriptException refusal) {
                throw new BadInputException(refusal.getMessage(), refusal);
            }
        });
    }
}
