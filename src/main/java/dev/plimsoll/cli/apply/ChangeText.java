package dev.plimsoll.cli.apply;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import dev.plimsoll.applyset.verbs.Change;
import dev.plimsoll.applyset.verbs.Change.Action;
import dev.plimsoll.applyset.verbs.FieldChange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Help.Ansi;

/** Changes as people read them. Text from objects is escaped, so that it cannot steer a terminal. */
final class ChangeText {
    private static final int RED = 31;
    private static final int GREEN = 32;
    private static final int YELLOW = 33;
    private static final int FAINT = 2;
    private static final int LINES_OF_CONTEXT = 1;

    private final boolean coloured;

    ChangeText(boolean coloured) {
        this.coloured = coloured;
    }

    /** Picocli sees a terminal only if the input is one too, which it is not under {@code -f -}. */
    static ChangeText forStdout() {
        return new ChangeText(Ansi.AUTO.enabled() || takesColour(Path.of("/proc/self/fd/1"), System.getenv()));
    }

    /** Whether Linux's link for a file descriptor leads to a terminal, and the environment has not turned colour off. */
    static boolean takesColour(Path descriptor, Map<String, String> environment) {
        if (environment.containsKey("NO_COLOR") || "0".equals(environment.get("CLICOLOR"))) {
            return false;
        }
        try {
            return Files.readSymbolicLink(descriptor).toString().matches("/dev/(pts/|tty).*");
        } catch (IOException e) {
            return false;
        }
    }

    /** Each object with its fields, and a count. */
    String plan(List<Change> changes) {
        StringBuilder text = new StringBuilder();
        for (Change change : changes) {
            text.append(line(change));
            change.fields().forEach(field -> text.append(field(field)));
        }
        return text + "Plan: " + summary(changes) + ".\n";
    }

    String line(Change change) {
        int colour =
                switch (change.action()) {
                    case CREATE -> GREEN;
                    case UPDATE, RECREATE -> YELLOW;
                    case DELETE, BLOCKED -> RED;
                    case UNCHANGED, KEEP -> FAINT;
                };
        return paint(colour, change.toString())
                + change.warnings().stream()
                        .map(warning -> paint(YELLOW, "    Warning: " + warning))
                        .collect(joining());
    }

    /** Such as {@code 2 create, 1 unchanged}. */
    static String summary(List<Change> changes) {
        Map<Action, Long> counts = changes.stream().collect(groupingBy(Change::action, TreeMap::new, counting()));
        return counts.isEmpty()
                ? "no objects"
                : counts.entrySet().stream()
                        .map(count -> count.getValue() + " " + count.getKey())
                        .collect(joining(", "));
    }

    private String field(FieldChange field) {
        JsonNode before = field.before();
        JsonNode after = field.after();
        if (before == null) {
            return paint(GREEN, "    + " + field.path() + ": " + after);
        }
        if (after == null) {
            return paint(RED, "    - " + field.path() + ": " + before);
        }
        List<String> old = before.asText().lines().toList();
        List<String> next = after.asText().lines().toList();
        String name = "    ~ " + field.path() + ":";
        if (Math.max(old.size(), next.size()) < 2 || !before.isTextual() || !after.isTextual()) {
            return paint(YELLOW, name + " " + before + " -> " + after);
        }
        return old.equals(next)
                ? paint(YELLOW, name + " only its line endings change")
                : paint(YELLOW, name) + differingLines(old, next);
    }

    /** The hunks of a unified diff, without the two lines that would name files. */
    private String differingLines(List<String> old, List<String> next) {
        var difference = DiffUtils.diff(old, next);
        return UnifiedDiffUtils.generateUnifiedDiff("", "", old, difference, LINES_OF_CONTEXT).stream()
                .skip(2)
                .map(line -> paint(
                        line.startsWith("-") ? RED : line.startsWith("+") ? GREEN : FAINT,
                        "        " + (line.startsWith("@") ? line : line.charAt(0) + " " + line.substring(1))))
                .collect(joining());
    }

    private String paint(int colour, String line) {
        String safe = line.replaceAll("[\\p{Cc}&&[^\\t]]", "\uFFFD");
        return (coloured ? "\u001b[" + colour + "m" + safe + "\u001b[0m" : safe) + "\n";
    }
}
