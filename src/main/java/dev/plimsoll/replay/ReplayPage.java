package dev.plimsoll.replay;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.html.HtmlEscapers;
import com.google.common.math.IntMath;
import com.google.errorprone.annotations.FormatMethod;
import dev.plimsoll.simulate.IntervalScore;
import dev.plimsoll.simulate.Trace;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** A replay as one HTML file, with its charts in SVG. */
record ReplayPage(Trace trace, ReplayReport report, Map<PolicyName, List<IntervalScore>> scores) {
    private static final int MOST_POINTS = 400;
    private static final int LEFT = 48;
    private static final int TOP = 10;
    private static final int WIDTH = 820;
    private static final int HEIGHT = 220;

    private static final String PAGE = """
            <!doctype html>
            <html lang="en">
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>Replay of %1$s</title>
            <style>
            :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
            body { max-width: 900px; margin: 2em auto; padding: 0 1em }
            h1 { font-size: 1.5em; overflow-wrap: anywhere } h2 { font-size: 1.1em; margin: 1.5em 0 .3em }
            table { border-collapse: collapse; width: 100%%; font-variant-numeric: tabular-nums }
            th, td { padding: .3em .6em; text-align: right; border-bottom: 1px solid #8884 }
            th { font-size: .75em } tr > :first-child { text-align: left }
            svg { width: 100%% } text { fill: currentColor; font-size: 12px } line { stroke: #8884 } rect { fill: #8882 }
            polyline { fill: none; stroke: var(--ink); stroke-width: 2; stroke-linejoin: round }
            .key::before { content: ""; display: inline-block; width: 1.4em; margin: 0 .5em .25em 0; border-top: 3px solid var(--ink) }
            .requests { --ink: #888 } .right-sized { --ink: #e69f00 } .katalyst { --ink: #cc79a7 }
            .plimsoll-overcommit { --ink: #009e73 } .plimsoll { --ink: #1683c8 }
            </style>
            <h1>Replay of %1$s</h1>
            <p>%2$s</p>
            <table>
            %3$s</table>
            <h2>Nodes</h2>
            %4$s
            <h2>CPU overload: percent of nodes whose pods want more than they have</h2>
            %5$s
            <h2>Memory overload</h2>
            %6$s
            <p>The shaded hours warm the cluster up, and are not scored. A peak between two rows of the trace is not seen, and
            every pod is taken to be free to move.</p>
            </html>
            """;

    String render(String traceName) {
        return PAGE.formatted(
                HtmlEscapers.htmlEscaper().escape(traceName),
                report.setting(),
                table(),
                chart("Nodes over time", IntervalScore::meanNodes),
                chart("CPU overload over time", IntervalScore::cpuOverloadPercent),
                chart("Memory overload over time", IntervalScore::memoryOverloadPercent));
    }

    private String table() {
        List<List<String>> rows = report.cells();
        StringBuilder html = new StringBuilder("<tr><th>" + String.join("<th>", rows.get(0)) + "\n");
        rows.stream()
                .skip(1)
                .forEach(row ->
                        html.append("<tr><td class=\"key " + row.get(0) + "\">" + String.join("<td>", row) + "\n"));
        return html.toString();
    }

    private String chart(String title, ToDoubleFunction<IntervalScore> measure) {
        int stride = IntMath.divide(trace.intervals(), MOST_POINTS, RoundingMode.UP);
        Map<PolicyName, List<IntervalScore>> lines = Maps.toMap(
                scores.keySet(),
                name -> Lists.partition(requireNonNull(scores.get(name)), stride).stream()
                        .map(IntervalScore::sum)
                        .toList());
        double highest = Math.max(
                1,
                lines.values().stream()
                        .flatMap(List::stream)
                        .mapToDouble(measure)
                        .max()
                        .orElseThrow());
        double tick = tick(highest);
        int ticks = (int) Math.ceil(highest / tick);
        double hours = trace.intervals()
                * (double) trace.step().toMillis()
                / Duration.ofHours(1).toMillis();

        StringBuilder svg = new StringBuilder(format(
                "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s\">\n",
                LEFT + WIDTH + 24, TOP + HEIGHT + 24, title));
        svg.append(format(
                "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"%d\"/>\n",
                LEFT, TOP, x(report.trace().warmUpIntervals()) - LEFT, HEIGHT));
        for (int i = 0; i <= ticks; i++) {
            double y = y((double) i / ticks);
            svg.append(format("<line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/>", LEFT, LEFT + WIDTH, y, y));
            svg.append(format(
                    "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s</text>\n", LEFT - 8, y + 4, label(i * tick)));
        }
        for (int i = 0; i * tick(hours) <= hours; i++) {
            double hour = i * tick(hours);
            svg.append(format(
                    "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\">%s h</text>\n",
                    LEFT + WIDTH * hour / hours, TOP + HEIGHT + 18, label(hour)));
        }
        lines.forEach((name, values) -> svg.append(format(
                "<polyline class=\"%s\" points=\"%s\"><title>%s</title></polyline>\n",
                name,
                IntStream.range(0, values.size())
                        .filter(i -> values.get(i).intervals() > 0)
                        .mapToObj(i -> format(
                                "%.1f,%.1f", x(i * stride), y(measure.applyAsDouble(values.get(i)) / (ticks * tick))))
                        .collect(Collectors.joining(" ")),
                name)));
        return svg.append("</svg>").toString();
    }

    private double x(int interval) {
        return LEFT + (double) WIDTH * interval / trace.intervals();
    }

    private static double y(double share) {
        return TOP + HEIGHT * (1 - share);
    }

    /** A round step that divides the range into a handful of parts. */
    private static double tick(double range) {
        double power = Math.pow(10, Math.floor(Math.log10(range / 6)));
        return DoubleStream.of(1, 2, 5, 10)
                .map(factor -> factor * power)
                .filter(step -> range / step <= 6)
                .findFirst()
                .orElse(range);
    }

    private static String label(double value) {
        return new BigDecimal(value, new MathContext(4)).stripTrailingZeros().toPlainString();
    }

    @FormatMethod
    private static String format(String template, Object... values) {
        return String.format(Locale.ROOT, template, values);
    }
}
