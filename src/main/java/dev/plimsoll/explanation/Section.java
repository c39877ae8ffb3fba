package dev.plimsoll.explanation;

import java.util.List;
import java.util.stream.Stream;

/**
 * A titled table in the text that {@code explain} prints.
 *
 * @param footnote a line below the rows, or empty
 */
public record Section(Topic topic, String title, List<List<String>> rows, String footnote) {
    /** In the order of printing. */
    public enum Topic {
        SIZE,
        READINGS,
        SCHEDULING,
        MARKS,
        EVICTION,
        HISTORY
    }

    public static Section of(Topic topic, String title, String ifEmpty, Stream<List<String>> table) {
        List<List<String>> rows = table.toList();
        return new Section(topic, title, rows, rows.isEmpty() ? ifEmpty : "");
    }
}
