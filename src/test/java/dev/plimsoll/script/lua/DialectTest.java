package dev.plimsoll.script.lua;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.script.ScriptException;
import dev.plimsoll.script.ScriptLimits;
import dev.plimsoll.script.lua.vm.Numbers;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class DialectTest {
    private static final Clock CLOCK = Clock.fixed(Instant.parse("2026-03-01T10:20:30.5Z"), ZoneOffset.UTC);
    private static final ScriptLimits PATIENT = new ScriptLimits(Duration.ofMinutes(1), 64 << 20);
    private static final String HARNESS = """
            local function body() %s end
            local function show(...)
              local texts = {}
              for i = 1, select("#", ...) do texts[i] = tostring((select(i, ...))) end
              return {text = table.concat(texts, "|")}
            end
            function evaluate() return show(body()) end
            """;

    @TestFactory
    Stream<DynamicTest> eachLineGivesItsResult() throws IOException {
        return Resources.readLines(Resources.getResource("script/dialect.txt"), UTF_8).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> Splitter.on(" => ").splitToList(line))
                .map(parts -> dynamicTest(
                        parts.get(0), () -> assertThat(run(parts.get(0))).isEqualTo(parts.get(1))));
    }

    @Property(tries = 200, seed = "1")
    void anyFiniteNumberSurvivesBeingText(@ForAll long bits) {
        double number = Double.longBitsToDouble(bits);
        Assume.that(Double.isFinite(number));
        assertThat(Double.parseDouble(Numbers.text(number))).isEqualTo(number);
    }

    private static String run(String body) {
        try {
            return LuaScript.compile(HARNESS.formatted(body), PATIENT)
                    .evaluate("obj", Json.object(), PATIENT, line -> {}, CLOCK)
                    .path("text")
                    .asText();
        } catch (ScriptException e) {
            return e.getMessage().replaceFirst("^line 1:", "error:");
        }
    }
}
