package dev.plimsoll.savings.report;

import com.google.common.base.Ascii;
import dev.plimsoll.model.text.Printable;
import dev.plimsoll.model.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The report for a terminal. */
public final class SavingsText {
    private SavingsText() {}

    public static String of(SavingsReport report) {
        SavingsWords words = new SavingsWords(report);
        List<String> lines = new ArrayList<>();
        lines.add(words.headline());
        lines.add("Read from " + words.basis());
        report.notes().forEach(note -> lines.add("Note: " + note));
        lines.add("");
        lines.addAll(table(words.pools()));
        words.furtherSavings().ifPresent(table -> lines.addAll(titled(table)));
        for (PoolSavings pool : report.pools()) {
            lines.addAll(List.of("", "Pool " + pool.name()));
            SavingsWords.about(pool).forEach(line -> lines.add("  " + line));
        }
        words.rankings().forEach(table -> lines.addAll(titled(table)));
        return String.join("\n", lines.stream().map(Printable::of).toList()) + "\n";
    }

    private static List<String> titled(SavingsWords.Table table) {
        return Stream.concat(Stream.of("", table.title()), table(table).stream().map(line -> "  " + line))
                .toList();
    }

    private static List<String> table(SavingsWords.Table table) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(table.columns().stream().map(Ascii::toUpperCase).toList());
        rows.addAll(table.rows());
        return TextTable.lines(rows);
    }
}
