package dev.plimsoll.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.Fuzz;
import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

class ManifestsFuzzTest {
    private static final String MAP = "apiVersion: v1\nkind: ConfigMap\n";
    private static final List<String> SAMPLES = List.of(
            MAP
                    + "metadata: &m {name: a}\ndata:\n  <<: *m\n  b: |\n    text\n  c: [1, 0x1F, 'q', \"\\u00e9\", ~]\n---\n"
                    + MAP,
            "kind: PodList\napiVersion: v1\nitems:\n- metadata: {name: p}\n  n: !!binary aGk=\n  ? k\n  : >-\n    folded\n",
            "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [{\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"n\": [1.5, null]}]}");
    private static final List<String> WORDS = List.of(
            "---\n",
            "...\n",
            "&a ",
            "*a",
            "*m",
            "<<: ",
            "!!int ",
            "!!float ",
            "!!set ",
            "!x ",
            "!<%",
            "%TAG ",
            "%YAML 1.1\n",
            "? ",
            "- ",
            "|9",
            "#",
            "'",
            "\\x",
            "\\UFFFFFFFF",
            "\\U00110000",
            ".inf",
            "_",
            "0o",
            "\u2028");

    private static List<ObjectNode> read(byte[] file) {
        return Manifests.DEFAULT.read(new ByteArrayInputStream(file), "f").stream()
                .map(Manifest::object)
                .toList();
    }

    @Test
    void whatIsReadCanBePrintedAndReadAgain() {
        Fuzz.bytes(SAMPLES, WORDS, file -> {
            for (ObjectNode object : read(file)) {
                String printed = YamlText.of(object);
                assertThat(Json.same(YamlText.parse(printed, "printed"), object))
                        .as(printed)
                        .isTrue();
            }
        });
    }

    @Test
    void aFileSavedOnWindowsReadsTheSame() {
        Fuzz.text(SAMPLES, WORDS, text -> {
            String clean = text.replace("\r", "").replace("\uFEFF", "");
            assertThat(read(("\uFEFF" + clean.replace("\n", "\r\n")).getBytes(UTF_8)))
                    .isEqualTo(read(clean.getBytes(UTF_8)));
        });
    }

    @Test
    void anEscapeBeyondUnicodeIsRefused() {
        for (String digits : List.of("FFFFFFFF", "00110000")) {
            assertThatThrownBy(() -> Manifests.parse(MAP + "v: \"\\U" + digits + "\"", "f"))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageStartingWith("f:3: not valid YAML");
        }
    }

    @Test
    void halfACharacterIsRefusedAndAWholeOneRead() {
        String json = "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", \"v\": \"\\ud83d%s\"}";
        assertThatThrownBy(() -> Manifests.parse(json.formatted("1"), "f")).hasMessageContaining("half a character");
        assertThat(Manifests.parse(json.formatted("\\ude00"), "f")
                        .get(0)
                        .object()
                        .path("v")
                        .asText())
                .isEqualTo("😀");
    }

    @Test
    void aCallersTextMayHoldOnlySoManyValues() {
        for (String text :
                List.of(MAP + "v: [" + "a, ".repeat(60_000) + "]", "{\"v\": [" + "1,".repeat(60_000) + "1]}")) {
            assertThatThrownBy(() -> Manifests.OF_CALLERS.read(text, "f"))
                    .hasMessageContaining("more than 50000 keys and values");
        }
    }

    @Test
    void aLineThatWouldTakeMinutesIsRefused() {
        assertThatThrownBy(() -> Manifests.parse(MAP.replace("\n", "\r\n") + "v: " + "x".repeat(3 << 20), "f"))
                .hasMessage("f:3: the line is longer than 2 MiB");
    }
}
