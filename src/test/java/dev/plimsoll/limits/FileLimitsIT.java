package dev.plimsoll.limits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testing.Result;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits of commands that read files, at their defaults and as settings. */
@Tag("slow")
class FileLimitsIT {
    private static final String MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: m}\n";
    private static final String CHECK = """
            ---
            apiVersion: lib.projectsveltos.io/v1beta1
            kind: HealthCheck
            metadata: {name: %s}
            spec:
              resourceSelectors: [{group: "", version: v1, kind: ConfigMap}]
              evaluateHealth: function evaluate() %s return {} end
            """;

    private static Result evaluate(String manifests, String... flags) {
        return SmallHeap.plimsoll(Stream.concat(Stream.of("evaluate", "-f", "-", "-o", "json"), Stream.of(flags))
                        .toArray(String[]::new))
                .stdin(manifests)
                .run();
    }

    private static void assertRefused(Result result, String cause) {
        assertThat(result.expect(2).stderr()).contains(cause).hasLineCount(1);
    }

    @Test
    void aManifestIsLimitedInSize(@TempDir Path folder) throws IOException {
        String large = "# a comment....\n".repeat(4 * SmallHeap.MIB) + MAP;
        Path file = Files.writeString(folder.resolve("large.yaml"), large);
        String cause = "larger than 67108864 bytes (--max-manifest-size)";
        assertRefused(SmallHeap.plimsoll("evaluate", "-f", file.toString()).run(), cause);
        assertRefused(evaluate(large), cause);
        assertRefused(evaluate(MAP, "--max-manifest-size=20"), "larger than 20 bytes");
    }

    @Test
    void aManifestIsLimitedInNestingAndAliases() {
        assertRefused(evaluate(MAP + "v: " + "[".repeat(100_000)), "deeper than 200 levels (--max-manifest-nesting)");
        assertRefused(evaluate("{\"v\": [[[[[1]]]]]}", "--max-manifest-nesting=5"), "deeper than 5 levels");
        assertRefused(evaluate(SmallHeap.aliasBomb()), "aliases expand");
    }

    @Test
    void aScriptIsStoppedAndTheNextOneRuns() {
        String greedy = CHECK.formatted("texts", "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e5) .. i end")
                + CHECK.formatted("tables", "local t while true do t = {t} end")
                + CHECK.formatted("doubling", "local s = 'x' while true do s = s .. s end");
        String endless = CHECK.formatted("endless", "while true do end");
        String modest = CHECK.formatted("modest", "");

        Result memory = evaluate(MAP + greedy + modest, "--script-timeout=1m").expect(1);
        assertThat(memory.stderr().lines())
                .hasSize(3)
                .allMatch(line -> line.contains("64Mi") && line.contains("--script-memory"));
        assertThat(memory.json().path("items")).hasSize(1);

        Result time =
                evaluate(MAP + greedy + endless + modest, "--script-memory=1Mi").expect(1);
        assertThat(time.stderr()).contains("memory limit of 1Mi", "2s", "--script-timeout");
        assertThat(time.json().path("items")).hasSize(1);
    }

    @Test
    void aTraceThatUnzipsToMoreThanTheHeapEndsWithAMessage(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("trace.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            byte[] zeros = new byte[SmallHeap.MIB];
            for (int i = 0; i < 200; i++) {
                out.write(zeros);
            }
        }
        assertThat(SmallHeap.plimsoll("replay", "-f", file.toString())
                        .run()
                        .expect(1)
                        .stderr())
                .contains("needs more memory", "-Xmx")
                .hasLineCount(1);
    }
}
