package dev.plimsoll.model.text;

import com.google.common.base.Strings;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Lines up columns for a terminal. */
public final class TextTable {
    private TextTable() {}

    /** All rows have as many cells as the first. */
    public static List<String> lines(List<List<String>> rows) {
        int[] widths = new int[rows.isEmpty() ? 0 : rows.get(0).size()];
        rows.forEach(row -> Arrays.setAll(
                widths, column -> Math.max(widths[column], row.get(column).length())));
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> Strings.padEnd(row.get(column), widths[column], ' '))
                        .collect(Collectors.joining("  "))
                        .stripTrailing())
                .toList();
    }
}
