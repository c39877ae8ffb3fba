package dev.plimsoll.cli.apply;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.FieldChange;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.write.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangeTextTest {
    private static List<Change> update(String before, String after) {
        FieldChange field = new FieldChange("data.k", TextNode.valueOf(before), TextNode.valueOf(after));
        return List.of(new Change(
                ResourceType.CONFIG_MAP.named("ns", "a"),
                Change.Action.UPDATE,
                true,
                "",
                List.of(field),
                "",
                Plan.EMPTY));
    }

    @Test
    void ofALongTextOnlyTheChangedLinesAreShownAndTheyCannotSteerTheTerminal() {
        assertThat(new ChangeText(false).plan(update("a\nb\nc\n", "a\n\u001b[2J\nb2\nc\n")))
                .isEqualTo("""
                update ConfigMap ns/a
                    ~ data.k:
                        @@ -1,3 +1,4 @@
                          a
                        - b
                        + \uFFFD[2J
                        + b2
                          c
                Plan: 1 update.
                """);
    }

    @Test
    void linesBetweenTwoChangesAreLeftOut() {
        String middle =
                IntStream.range(0, 500).mapToObj(line -> "line " + line + "\n").collect(joining());

        assertThat(new ChangeText(false)
                        .plan(update("a\n" + middle + "y\n", "b\n" + middle + "z\n"))
                        .lines()
                        .map(String::strip))
                .containsExactly(
                        "update ConfigMap ns/a",
                        "~ data.k:",
                        "@@ -1,2 +1,2 @@",
                        "- a",
                        "+ b",
                        "line 0",
                        "@@ -501,2 +501,2 @@",
                        "line 499",
                        "- y",
                        "+ z",
                        "Plan: 1 update.");
    }

    @Test
    void aTextThatOnlyChangesItsLineEndingsIsNotRepeated() {
        assertThat(new ChangeText(false).plan(update("a\nb\n", "a\r\nb")))
                .contains("    ~ data.k: only its line endings change\n");
    }

    @Test
    void theServersWarningsFollowTheirObject() {
        Change change = new Change(
                ResourceType.POD.named("ns", "a"),
                Change.Action.CREATE,
                true,
                "",
                List.of(),
                List.of("too open"),
                "",
                Plan.EMPTY);

        assertThat(new ChangeText(false).line(change)).isEqualTo("create Pod ns/a\n    Warning: too open\n");
    }

    @Test
    void colourFollowsTheOutputAlone(@TempDir Path folder) throws IOException {
        Path terminal = Files.createSymbolicLink(folder.resolve("terminal"), Path.of("/dev/pts/3"));
        Path pipe = Files.createSymbolicLink(folder.resolve("pipe"), Path.of("pipe:[7]"));

        assertThat(ChangeText.takesColour(terminal, Map.of())).isTrue();
        assertThat(ChangeText.takesColour(terminal, Map.of("NO_COLOR", "1"))).isFalse();
        assertThat(ChangeText.takesColour(terminal, Map.of("CLICOLOR", "0"))).isFalse();
        assertThat(ChangeText.takesColour(pipe, Map.of())).isFalse();
        assertThat(ChangeText.takesColour(folder.resolve("absent"), Map.of())).isFalse();
    }

    @Test
    void aTerminalGetsColour() {
        assertThat(new ChangeText(true).plan(update("x", "z")))
                .contains("\u001b[33m    ~ data.k: \"x\" -> \"z\"\u001b[0m\n");
    }
}
