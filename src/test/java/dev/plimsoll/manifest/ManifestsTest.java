package dev.plimsoll.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestsTest {
    private static final String MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";

    private static JsonNode value(String yaml) {
        return Manifests.parse(MAP + "v: " + yaml, "f").get(0).object().get("v");
    }

    private static void assertRefused(String text, String message) {
        assertThatThrownBy(() -> Manifests.parse(text, "f"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            y | true
            off | false
            'no' | "no"
            0644 | 420
            0o17 | 15
            -0x1F | -31
            08 | 8
            1_000 | 1000
            1e3 | 1000
            1.0 | 1
            1.5 | 1.5
            1.2.3 | "1.2.3"
            22:22 | "22:22"
            2024-01-02 | "2024-01-02"
            ~ | null
            !!str 12 | "12"
            !!binary aGk= | "hi"
            {on: 1, 2: b} | {"true":1,"2":"b"}
            [&a {p: 1, q: 1}, {<<: *a, q: 2}] | [{"p":1,"q":1},{"p":1,"q":2}]
            """)
    void valuesMeanWhatTheyMeanToKubectl(String yaml, String json) {
        assertThat(value(yaml)).hasToString(json);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileSavedOnWindows(String encoding) {
        String clean = MAP + "data:\n  text: |\n    é\n    b\n";
        byte[] saved = ("\uFEFF" + clean.replace("\n", "\r\n")).getBytes(Charset.forName(encoding));

        assertThat(Manifests.DEFAULT.read(new ByteArrayInputStream(saved), "f")).isEqualTo(Manifests.parse(clean, "f"));
    }

    @Test
    void skipsEmptyDocumentsAndUnwrapsLists() {
        String text = "---\n# nothing\n---\n\uFEFF" + MAP
                + "---\n{apiVersion: v1, kind: PodList, items: [{metadata: {name: b}}]}\n---\n";

        assertThat(Manifests.parse(text, "f"))
                .map(Manifest::toString)
                .containsExactly("f:4: ConfigMap a", "f:9 items[0]: Pod b");
    }

    @Test
    void readsAStreamOfJsonIndentedWithTabs() {
        String one = "{\n\t\"apiVersion\": \"v1\",\n\t\"kind\": \"Pod\"\n}\n";

        assertThat(Manifests.parse(one + one, "f")).map(Manifest::origin).containsExactly("f:1", "f:5");
    }

    @Test
    void readsAFoldersManifestsInOrder(@TempDir Path folder) throws IOException {
        Files.createDirectory(folder.resolve("inner"));
        for (String name : List.of("b.yml", "a.YAML", "notes.txt", "._a.yaml", "inner/c.json")) {
            Files.writeString(folder.resolve(name), MAP.replace("name: a", "name: " + name));
        }

        assertThat(Manifests.DEFAULT.read(folder, false)).map(Manifest::name).containsExactly("a.YAML", "b.yml");
        assertThat(Manifests.DEFAULT.read(folder, true)).hasSize(3);
        assertThatThrownBy(() -> Manifests.DEFAULT.read(folder.resolve("x"), false))
                .hasMessageEndingWith("x: no such file or folder");
    }

    @Test
    void errorsNameTheLineAndQuoteNoValue() {
        assertRefused(MAP + "data:\n\tpassword: hunter2\n", "f:6: not valid YAML");
        assertThatThrownBy(() -> value("[hunter2")).message().doesNotContain("hunter2");
        assertRefused("{\"kind\":\n\"Pod\",,}", "f:2: not valid JSON");
        assertThatThrownBy(() -> Manifests.parse("{\"password\": hunter2}", "f"))
                .hasMessageStartingWith("f:1: not valid JSON: text must be in double quotes");
        assertThatThrownBy(() -> Manifests.parse("{\"v\": NaN}", "f"))
                .hasMessageStartingWith("f:1: not valid JSON: text must be in double quotes");
        assertRefused(MAP + "---\nkind: Pod\n", "f:6: apiVersion is missing");
        assertRefused(MAP + MAP.replace("name: a", "name: b"), "f:7: metadata is given twice");
        assertRefused(MAP + "v: {{ .Values.x }}", "f:5: a key must be text");
        assertRefused(MAP + "v: .inf", "f:5: the value is not a number");
        assertRefused(MAP + "v: \0", "f:5: the character U+0000");
        assertRefused("- a", "f:1: expected an object");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "v: *QZ7",
                "v: !QZ7!x a",
                "v: \"\\QZ7\"",
                "v: \"\\xQZ7\"",
                "v: |QZ7",
                "v: &[QZ7",
                "v: *{QZ7",
                "v: !<QZ7",
                "v: !%QZ7 a",
                "v: 'a'QZ7",
                "v: @QZ7",
                "%QZ7$",
                "{\"v\": QZ7}",
                "{\"v\": \"\\QZ7\"}",
                "{\"v\": \"a\"QZ7}",
                "{\"v\": -QZ7}",
                "{\"v\": \"\\uQZ7\"}"
            })
    void noErrorQuotesAnyPartOfAValue(String text) {
        assertThatThrownBy(() -> Manifests.parse(text, "f"))
                .message()
                .startsWith("f:1: not valid")
                .doesNotContain("Q", "Z", "@", "81");
    }

    @Test
    void refusesWhatIsBeyondTheLimits() {
        assertRefused(MAP + "v: " + "[".repeat(5000), "f:5: nested deeper than 200");
        assertRefused("{\"v\":" + "[".repeat(5000), "f:1: nested deeper than 200");
        assertRefused(MAP + "v: &a [*a]", "f:5: nested deeper than 200");
        StringBuilder bomb = new StringBuilder(MAP + "a0: &a0 [boom]\n");
        for (int i = 1; i < 30; i++) {
            bomb.append("a%d: &a%d [*a%d, *a%d, *a%d]\n".formatted(i, i, i - 1, i - 1, i - 1));
        }
        assertRefused(bomb.toString(), "aliases expand");
        assertThatThrownBy(() -> new Manifests(10, 5).read(new ByteArrayInputStream(MAP.getBytes(UTF_8)), "f"))
                .hasMessage("f: larger than 10 bytes (--max-manifest-size)");
        assertThatThrownBy(() -> Manifests.DEFAULT.read(new ByteArrayInputStream(new byte[] {'a', -23, 'b', 'c'}), "f"))
                .hasMessageContaining("save it as UTF-8");
    }

    @Test
    void readsEmojiAcrossTheParsersBuffers() {
        for (String text : List.of("😀".repeat(2000), "a" + "😀".repeat(2000))) {
            assertThat(value(text).asText()).isEqualTo(text);
        }
    }

    @Property(seed = "1", tries = 500)
    void printedTextIsReadBackUnchanged(@ForAll("awkward") String text) {
        ObjectNode object = ResourceType.POD.named("a").skeleton().put("v", text);
        object.putObject("keys").put(text, 1.5);

        assertThat(Manifests.parse(YamlText.of(object), "f").get(0).object()).isEqualTo(object);
    }

    @Provide
    Arbitrary<String> awkward() {
        return Arbitraries.strings()
                .withChars("yn01e.xo_:-#< \t\r\n\u0085\u001b'\"~é")
                .ofMaxLength(4);
    }

    @Test
    void whatPastingLeavesBehindIsNamed() {
        assertThatThrownBy(() -> Manifests.parse("```yaml\napiVersion: v1\nkind: Pod\n```\n", "f"))
                .hasMessage("f:1: not valid YAML: remove the ``` around it");
        assertThatThrownBy(() -> Manifests.parse("apiVersion:\u00A0v1\nkind: Pod\n", "f"))
                .hasMessageStartingWith("f:2: not valid YAML: a no-break space");
    }
}
