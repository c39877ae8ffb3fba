package dev.plimsoll.replay;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.text.BadInputException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a trace as a script or a spreadsheet saves it: CSV, gzipped or not, with a header that names the columns. */
public final class TraceReader {
    private static final String HEADER = "workload,minute,cpu_percent,memory_percent";
    private static final int MOST_TITLE_LINES = 50;
    private static final Pattern SEPARATOR = Pattern.compile("(?i)(?:workload|minute|percent)\"? *([,;\t|])");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");
    private static final Pattern THOUSANDS_OR_DECIMALS = Pattern.compile("[1-9]\\d{0,2},\\d{3}");
    private static final Pattern POINT_AND_THREE_DIGITS = Pattern.compile("[1-9]\\d{0,2}\\.\\d{3}");
    private static final Pattern SUMMARY = Pattern.compile("(?i)(grand )?total|sum|average|mean");
    private static final Set<String> NO_VALUE = Set.of("", "nan", "na", "n/a", "#n/a", "null", "none", "-");

    private final String source;
    private final String useColumn;
    // Sorted, so that the order of the rows does not change which workload a seed picks.
    private final Map<String, Samples> workloads = new TreeMap<>();
    private long line;

    private TraceReader(String source, ResourceName resource) {
        this.source = source;
        this.useColumn = resource + "_percent";
    }

    /** Throws a {@link BadInputException} that names the line and the column of what it cannot read. */
    public static Trace read(InputStream bytes, String source, ResourceName resource) {
        TraceReader reader = new TraceReader(source, resource);
        try (BufferedReader text = new BufferedReader(new UnicodeReader(unzipped(bytes)))) {
            reader.readRows(text);
        } catch (IOException | UncheckedIOException e) {
            Throwable cause = Throwables.getRootCause(e);
            String why = cause instanceof CharacterCodingException
                    ? "it is not text in UTF-8; save it as CSV UTF-8"
                    : requireNonNullElse(cause.getMessage(), "it ends too soon");
            throw new BadInputException(source + ": cannot be read: " + why, e);
        }
        // A spreadsheet's closing row is no workload.
        reader.workloads
                .entrySet()
                .removeIf(rows -> rows.getValue().count() == 1
                        && SUMMARY.matcher(rows.getKey()).matches());
        if (reader.workloads.isEmpty()) {
            throw new BadInputException(source + ": no row has a value for " + reader.useColumn);
        }
        return Trace.of(reader.workloads.values(), source);
    }

    private static InputStream unzipped(InputStream bytes) throws IOException {
        BufferedInputStream buffered = new BufferedInputStream(bytes);
        buffered.mark(2);
        int magic = buffered.read() | buffered.read() << 8;
        buffered.reset();
        return magic == GZIPInputStream.GZIP_MAGIC ? new GZIPInputStream(buffered) : buffered;
    }

    private void readRows(BufferedReader text) throws IOException {
        for (String candidate = text.readLine();
                candidate != null && ++line <= MOST_TITLE_LINES;
                candidate = text.readLine()) {
            Matcher separator = SEPARATOR.matcher(candidate);
            if (separator.find()) {
                CSVFormat format = CSVFormat.DEFAULT
                        .builder()
                        .setDelimiter(separator.group(1))
                        .setIgnoreSurroundingSpaces(true)
                        .setTrim(true)
                        .get();
                List<String> names =
                        names(CSVParser.parse(candidate, format).iterator().next());
                if (names.contains("workload") || names.contains("minute")) {
                    readRows(CSVParser.parse(text, format), names);
                    return;
                }
            }
        }
        throw new BadInputException(source + ": no header was found; it must name the columns " + HEADER);
    }

    private static List<String> names(CSVRecord header) {
        return header.stream()
                .map(name -> blankless(name).toLowerCase(Locale.ROOT).replaceAll("[ -]", "_"))
                .toList();
    }

    private void readRows(CSVParser rows, List<String> header) {
        int workload = column(header, "workload");
        int minute = column(header, "minute");
        int use = column(header, useColumn);
        long headerLine = line;
        for (CSVRecord row : rows) {
            line = headerLine + rows.getCurrentLineNumber();
            // Files that were joined end to end repeat the header.
            if (blankFrom(row, 0) || (row.size() > minute && row.get(minute).equalsIgnoreCase("minute"))) {
                continue;
            }
            if (row.size() <= Ints.max(workload, minute, use) || !blankFrom(row, header.size())) {
                throw invalid("it has " + row.size() + " fields, and the header has " + header.size());
            }
            String name = blankless(row.get(workload));
            String percent = blankless(row.get(use));
            if (name.isEmpty()) {
                throw invalid("workload is empty");
            }
            String when = blankless(row.get(minute));
            if (when.isEmpty() && SUMMARY.matcher(name).matches()) {
                continue;
            }
            double at = minute(when, name);
            if (!NO_VALUE.contains(percent.toLowerCase(Locale.ROOT))) {
                double value = number(useColumn, blankless(CharMatcher.is('%').trimTrailingFrom(percent)));
                workloads.computeIfAbsent(name, first -> new Samples()).add(at, value);
            }
        }
    }

    private static boolean blankFrom(CSVRecord row, int first) {
        return IntStream.range(first, row.size())
                .allMatch(i -> blankless(row.get(i)).isEmpty());
    }

    private static String blankless(String text) {
        return CharMatcher.whitespace().trimFrom(text);
    }

    private int column(List<String> header, String name) {
        if (!header.contains(name) || header.indexOf(name) != header.lastIndexOf(name)) {
            throw invalid("the header must have exactly one column " + name + ", as in " + HEADER);
        }
        return header.indexOf(name);
    }

    /** A workload that goes from minute 995 to 1.000 means a thousand, or its rows are out of order. */
    private double minute(String text, String workload) {
        double minute = number("minute", text);
        Samples earlier = workloads.get(workload);
        if (earlier != null
                && earlier.previousMinute() > minute
                && POINT_AND_THREE_DIGITS.matcher(text).matches()) {
            throw invalid("minute: in \"" + text
                    + "\" the point may mark thousands; write numbers like 1234.5, or sort the rows by minute");
        }
        return minute;
    }

    private double number(String column, String text) {
        if (THOUSANDS_OR_DECIMALS.matcher(text).matches()) {
            throw invalid(column + ": in \"" + text
                    + "\" the comma may mark thousands or decimals; write numbers like 1234.5");
        }
        String plain = text.replace(',', '.');
        double value = NUMBER.matcher(plain).matches() ? Double.parseDouble(plain) : Double.NaN;
        if (!(value >= 0 && value < 1e12)) {
            throw invalid(column + ": \"" + Ascii.truncate(text, 40, "...") + "\" is not a number from 0 to 1e12");
        }
        return value;
    }

    private BadInputException invalid(String problem) {
        return new BadInputException(source + ":" + line + ": " + problem);
    }
}
