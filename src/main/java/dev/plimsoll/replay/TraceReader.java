package dev.plimsoll.replay;

import static dev.plimsoll.model.ResourceName.CPU;
import static dev.plimsoll.model.ResourceName.MEMORY;
import static dev.plimsoll.model.text.BadInputException.require;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.simulate.Trace;
import dev.plimsoll.simulate.WorkloadTrace;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a trace as a script or a spreadsheet saves it: CSV, gzipped or not, with a header that names the columns. */
public final class TraceReader {
    public static final String HEADER = "workload,minute,replicas,cpu_request,memory_request,cpu_use,memory_use";

    /** In the order of {@link WorkloadTrace}. */
    private static final List<String> VALUES =
            List.of("replicas", "cpu_request", "memory_request", "cpu_use", "memory_use");

    private static final List<String> TIMES = List.of("minute", "timestamp", "time", "datetime", "date");
    private static final int MOST_TITLE_LINES = 50;
    private static final int BUFFER = 1 << 16;
    private static final Pattern SEPARATOR = Pattern.compile("(?i)(?:workload|minute|request|use)\"?\\h*?([,;\t|])");
    private static final Pattern POINT_AND_THREE_DIGITS = Pattern.compile("[1-9]\\d{0,2}\\.\\d{3}");
    private static final Pattern SUMMARY = Pattern.compile("(?i)(grand )?total|sum|average|mean");

    private final String source;
    private final TraceCells cells = new TraceCells();
    private final Map<String, WorkloadRows> workloads = new HashMap<>();
    private long line;

    private TraceReader(String source) {
        this.source = source;
    }

    /** Throws a {@link BadInputException} that names the line and the column of what it cannot read. */
    public static Trace read(InputStream bytes, String source) {
        TraceReader reader = new TraceReader(source);
        try (BufferedReader text = new BufferedReader(new UnicodeReader(unzipped(bytes)), BUFFER)) {
            reader.readRows(text);
        } catch (IOException | UncheckedIOException e) {
            Throwable cause = Throwables.getRootCause(e);
            String why = cause instanceof CharacterCodingException
                    ? "it is not text in UTF-8; save it as CSV UTF-8"
                    : requireNonNullElse(cause.getMessage(), "it ends too soon");
            throw new BadInputException(source + ": cannot be read: " + why, e);
        }
        // Sorted, so that the order of the rows changes nothing.
        SortedMap<String, WorkloadRows> sorted = new TreeMap<>(reader.workloads);
        reader.workloads.clear();
        // A spreadsheet's closing row is no workload.
        sorted.entrySet()
                .removeIf(rows -> rows.getValue().count() == 1
                        && SUMMARY.matcher(rows.getKey()).matches());
        require(!sorted.isEmpty(), source + ": it has no rows below its header");
        return TraceGrid.of(sorted, reader.cells.timestamps(), source);
    }

    private static InputStream unzipped(InputStream bytes) throws IOException {
        BufferedInputStream buffered = new BufferedInputStream(bytes, BUFFER);
        buffered.mark(2);
        int magic = buffered.read() | buffered.read() << 8;
        buffered.reset();
        return magic == GZIPInputStream.GZIP_MAGIC ? new GZIPInputStream(buffered, BUFFER) : buffered;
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
                        .get();
                List<String> names = CSVParser.parse(candidate, format).iterator().next().stream()
                        .map(TraceReader::columnName)
                        .toList();
                if (names.stream()
                                .filter(name ->
                                        name.equals("workload") || TIMES.contains(name) || VALUES.contains(name))
                                .count()
                        >= 2) {
                    readRows(CSVParser.parse(text, format), names);
                    return;
                }
            }
        }
        throw new BadInputException(source + ": no header was found; it must name the columns " + HEADER);
    }

    private static String columnName(String cell) {
        return CharMatcher.anyOf(" -").replaceFrom(Ascii.toLowerCase(blankless(cell)), '_');
    }

    private void readRows(CSVParser rows, List<String> header) {
        if (!header.contains("cpu_use") && (header.contains("cpu_percent") || header.contains("memory_percent"))) {
            throw invalid("a trace of percentages has no sizes, so it cannot give right figures. Export a new one with "
                    + "\"plimsoll savings --save-trace FILE\", or write the columns " + HEADER);
        }
        int workload = column(header, "workload");
        int time = column(
                header, TIMES.stream().filter(header::contains).findFirst().orElse("minute"));
        int[] columns = VALUES.stream()
                .mapToInt(name -> name.equals("replicas") && !header.contains(name) ? -1 : column(header, name))
                .toArray();
        int last = Ints.max(workload, time, Ints.max(columns));
        long headerLine = line;
        int count = 0;
        float[] values = new float[WorkloadTrace.COLUMNS];
        for (CSVRecord row : rows) {
            line = headerLine + rows.getCurrentLineNumber();
            String name = row.size() > workload ? blankless(row.get(workload)) : "";
            String when = row.size() > time ? blankless(row.get(time)) : "";
            // Files that were joined end to end repeat the header.
            if (when.equalsIgnoreCase(header.get(time))
                    || (when.isEmpty()
                            && (blankFrom(row, 0)
                                    || SUMMARY.matcher(blankless(row.get(0))).matches()))) {
                continue;
            } else if (row.size() <= last || !blankFrom(row, header.size())) {
                throw invalid("it has " + row.size() + " fields, and the header has " + header.size());
            } else if (name.isEmpty()) {
                throw invalid("workload is empty");
            } else if (++count > TraceGrid.MOST_ROWS) {
                throw invalid("a trace may have " + TraceGrid.MOST_ROWS + " rows; export fewer days or a longer step");
            }
            WorkloadRows earlier = workloads.computeIfAbsent(name, first -> new WorkloadRows());
            double minute = minute(when, header.get(time), earlier);
            readValues(row, columns, values);
            earlier.add(minute, values);
        }
    }

    /** A workload that goes from minute 995 to 1.000 means a thousand, or its rows are out of order. */
    private double minute(String text, String column, WorkloadRows earlier) {
        double minute;
        try {
            minute = cells.minute(text, column.equals("minute"));
        } catch (BadInputException e) {
            throw new BadInputException(at(column + ": " + e.getMessage()), e);
        }
        if (earlier.count() > 0
                && earlier.previousMinute() > minute
                && POINT_AND_THREE_DIGITS.matcher(text).matches()) {
            throw invalid(column + ": in \"" + text
                    + "\" the point may mark thousands; write numbers like 1234.5, or sort the rows by minute");
        }
        return minute;
    }

    private void readValues(CSVRecord row, int[] columns, float[] values) {
        for (int i = 0; i < values.length; i++) {
            String text = columns[i] < 0 ? "1" : blankless(row.get(columns[i]));
            try {
                values[i] = i == WorkloadTrace.REPLICAS
                        ? cells.replicas(text)
                        : cells.amount(
                                text, i == WorkloadTrace.CPU_REQUEST || i == WorkloadTrace.CPU_USE ? CPU : MEMORY);
            } catch (BadInputException e) {
                throw new BadInputException(at(VALUES.get(i) + ": " + e.getMessage()), e);
            }
        }
    }

    private static boolean blankFrom(CSVRecord row, int first) {
        for (int i = first; i < row.size(); i++) {
            if (!blankless(row.get(i)).isEmpty()) {
                return false;
            }
        }
        return true;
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

    private BadInputException invalid(String problem) {
        return new BadInputException(at(problem));
    }

    private String at(String problem) {
        return source + ":" + line + ": " + problem;
    }
}
