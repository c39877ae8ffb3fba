package dev.plimsoll.feature.guard.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Doubles;
import dev.plimsoll.decide.guard.PodLoad;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.parsetools.RecordParser;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sums a metric's series in Prometheus's text format or OpenMetrics. Other metrics' lines are not judged. */
final class PrometheusTextReader implements LoadReader {
    private static final int LONGEST_LINE = 256 * 1024;

    private final String metric;
    private final Pattern sample;
    private final RecordParser lines;
    private double sum;
    private boolean found;
    private String problem = "";
    private boolean abandoned;

    PrometheusTextReader(String metric) {
        this.metric = metric;
        // A label's value may hold braces and escaped quotes. Nothing backtracks, so a long line costs no stack.
        sample = Pattern.compile("[\\x{FEFF}\\s]*+" + Pattern.quote(metric)
                + "(?=[\\s{]|$)\\s*+(?:\\{(?:[^\"}]++|\"(?:[^\"\\\\]++|\\\\.)*+\")*+})?\\s*+(\\S*+)");
        lines = RecordParser.newDelimited("\n", line -> read(line.toString(UTF_8)))
                .maxRecordSize(LONGEST_LINE)
                .exceptionHandler(tooLong -> {
                    problem = "its reply has a line of over 256 KiB";
                    abandoned = true;
                });
    }

    @Override
    public void feed(Buffer chunk) {
        if (!abandoned) {
            lines.handle(chunk);
        }
    }

    private void read(String line) {
        Matcher series = sample.matcher(line);
        if (series.lookingAt()) {
            found = true;
            Double value = Doubles.tryParse(series.group(1).replaceFirst("(?i)inf(inity)?$", "Infinity"));
            if (value == null || value.isNaN()) {
                problem = metric + " is " + (value == null ? "not a number" : "NaN");
            } else {
                sum += value;
            }
        }
    }

    /** Work that one series shows is work, whatever is wrong with another. */
    @Override
    public PodLoad finish() {
        feed(Buffer.buffer("\n"));
        if (!problem.isEmpty() && !(PodLoad.of(metric, sum) instanceof PodLoad.Busy)) {
            return new PodLoad.Unknown(problem);
        }
        return found ? PodLoad.of(metric, sum) : PodLoad.absent(metric);
    }
}
