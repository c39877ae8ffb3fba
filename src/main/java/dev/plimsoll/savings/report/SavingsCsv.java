package dev.plimsoll.savings.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/** The report as one table, with a row for each pool, namespace and workload. */
public final class SavingsCsv {
    private static final CSVFormat FORMAT = CSVFormat.RFC4180
            .builder()
            .setHeader(
                    "scope",
                    "namespace",
                    "kind",
                    "name",
                    "pods",
                    "nodes_now",
                    "nodes_needed",
                    "nodes_saved",
                    "monthly_saving",
                    "limited_by",
                    "remark",
                    "cpu_requested",
                    "memory_requested_gib",
                    "cpu_peak",
                    "memory_peak_gib",
                    "cpu_unused",
                    "memory_unused_gib")
            .get();

    /** What a spreadsheet would run as a formula, or turn into a number, a date or a truth value, quoted or not. */
    private static final Pattern NOT_READ_AS_TEXT = Pattern.compile(
            "(?is)[\\s=+@-].*|[\\d.][\\d.e-]*|true|false|(\\d+-)?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[\\d-]+");

    private SavingsCsv() {}

    public static String of(SavingsReport report) {
        StringBuilder text = new StringBuilder();
        try (CSVPrinter csv = FORMAT.print(text)) {
            for (PoolSavings pool : report.pools()) {
                csv.printRecord(row(
                        Arrays.asList(
                                "pool",
                                null,
                                null,
                                pool.name(),
                                null,
                                pool.nodesNow(),
                                pool.nodesNeeded(),
                                pool.nodesSaved(),
                                pool.monthlySaving(),
                                pool.limitedBy() == null
                                        ? null
                                        : pool.limitedBy().key(),
                                pool.whyNoFigure()),
                        pool.requested(),
                        pool.peakUse(),
                        null));
            }
            for (RequestUse namespace : report.namespaces()) {
                csv.printRecord(row("namespace", namespace));
            }
            for (RequestUse workload : report.workloads()) {
                csv.printRecord(row("workload", workload));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static List<@Nullable Object> row(String scope, RequestUse use) {
        String remark = String.join("; ", use.leftAlone());
        return row(
                Arrays.asList(
                        scope,
                        use.namespace(),
                        use.kind(),
                        use.name(),
                        use.pods(),
                        null,
                        null,
                        null,
                        null,
                        null,
                        remark),
                use.requested(),
                use.peakUse(),
                use.unused());
    }

    private static List<@Nullable Object> row(
            List<@Nullable Object> first,
            CpuAndMemory requested,
            @Nullable CpuAndMemory peak,
            @Nullable CpuAndMemory unused) {
        List<@Nullable Object> cells = new ArrayList<>();
        for (Object cell : first) {
            cells.add(
                    cell instanceof String text
                                    && NOT_READ_AS_TEXT.matcher(text).matches()
                            ? "'" + text
                            : cell);
        }
        for (CpuAndMemory amount : Arrays.asList(requested, peak, unused)) {
            cells.add(amount == null ? null : plain(amount.cpuCores()));
            cells.add(amount == null ? null : plain(amount.memoryGiB()));
        }
        return cells;
    }

    private static String plain(double amount) {
        return BigDecimal.valueOf(amount).stripTrailingZeros().toPlainString();
    }
}
