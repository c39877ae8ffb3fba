package dev.plimsoll.savings.report;

import com.google.common.base.Ascii;
import dev.plimsoll.model.text.Printable;
import dev.plimsoll.model.text.TextTable;
import java.util.ArrayList;
import java.util.List;

/** The report for a terminal. */
public final class SavingsText {
    private SavingsText() {}

    public static String of(SavingsReport report) {
        SavingsWords words = new SavingsWords(report);
        List<String> lines = new ArrayList<>();
        lines.add(words.headline());
        words.withPatches().ifPresent(lines::add);
        lines.add("Read from " + words.basis());
        report.notes().forEach(note -> lines.add("Note: " + note));
        lines.add("");
        lines.addAll(table(words.pools()));
        for (PoolSavings pool : report.pools()) {
            lines.addAll(List.of("", "Pool " + pool.name()));
            SavingsWords.about(pool).forEach(line -> lines.add("  " + line));
        }
        for (SavingsWords.Table ranking : words.rankings()) {
            lines.addAll(List.of("", ranking.title()));
            table(ranking).forEach(line -> lines.add("  " + line));
        }
        return String.join("\n", lines.stream().map(Printable::of).toList()) + "\n";
    }

    private static List<String> table(SavingsWords.Table table) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(table.columns().stream().map(Ascii::toUpperCase).toList());
        rows.addAll(table.rows());
        return TextTable.lines(rows);
    }
}
