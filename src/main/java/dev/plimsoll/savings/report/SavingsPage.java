package dev.plimsoll.savings.report;

import static j2html.TagCreator.b;
import static j2html.TagCreator.body;
import static j2html.TagCreator.div;
import static j2html.TagCreator.document;
import static j2html.TagCreator.each;
import static j2html.TagCreator.figcaption;
import static j2html.TagCreator.figure;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.head;
import static j2html.TagCreator.html;
import static j2html.TagCreator.li;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.p;
import static j2html.TagCreator.rawHtml;
import static j2html.TagCreator.section;
import static j2html.TagCreator.span;
import static j2html.TagCreator.style;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tag;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.title;
import static j2html.TagCreator.tr;
import static j2html.TagCreator.ul;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** The report as one HTML file, with no script and nothing to fetch. */
public final class SavingsPage {
    private static final Set<String> COLUMNS_OF_WORDS =
            Set.of("Change", "Pool", "Namespace", "Workload", "Limited by", "Why");
    private static final String STYLE = """
            :root { font: 15px/1.5 system-ui, sans-serif; color: #1c2733; print-color-adjust: exact }
            body { max-width: 920px; margin: 2.5em auto; padding: 0 1em; overflow-wrap: anywhere }
            h1 { font-size: 1.7em; line-height: 1.25; margin: 0 0 .3em } h2 { font-size: 1.2em; margin: 1.8em 0 .4em }
            h3 { margin: 0 0 .5em } .quiet, figcaption, th { color: #566573 } figcaption, th { font-size: .85em }
            .cards, .charts { display: flex; flex-wrap: wrap; gap: 1em; margin: 1em 0 }
            .cards div { flex: 1 1 9em; padding: .8em 1em; border-radius: 8px; background: #f0f4f8 }
            .cards b { display: block; font-size: 2em; line-height: 1.2 } .cards .gain { background: #e2f4e8; color: #14602f }
            .note { padding: .5em 1em; border-left: 4px solid #d99000; background: #fff7e6 }
            table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
            th, td { padding: .35em .6em; text-align: right; border-bottom: 1px solid #dde3e9 } .words { text-align: left }
            th { overflow-wrap: normal } td:not(.words) { white-space: nowrap }
            section { margin: 1.2em 0; padding: 1em; border: 1px solid #dde3e9; border-radius: 8px; break-inside: avoid }
            .bar { display: flex; border-radius: 4px; overflow: hidden; color: #fff; line-height: 2; white-space: nowrap }
            .bar span { padding: 0 .6em; background: #1667a8 } .bar .gain { background: #238548 }
            figure { flex: 1 1 18em; margin: 0 } svg { width: 100%; height: 110px; background: #f0f4f8 }
            polygon { fill: #7db3de } line { stroke: #b85c00; stroke-width: 2; stroke-dasharray: 6 4; vector-effect: non-scaling-stroke }
            ul { margin: .5em 0 0; padding-left: 1.2em }
            """;

    private SavingsPage() {}

    public static String of(SavingsReport report) {
        SavingsWords words = new SavingsWords(report);
        return document(html(
                                head(
                                        meta().withCharset("utf-8"),
                                        meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                                        title("Node savings for " + report.cluster()),
                                        style(rawHtml(STYLE))),
                                body(
                                        h1(words.headline()),
                                        p(words.basis()).withClass("quiet"),
                                        cards(report),
                                        each(report.notes(), note -> p(note).withClass("note")),
                                        titled(words.pools()),
                                        each(words.furtherSavings().stream().toList(), SavingsPage::titled),
                                        each(report.pools(), SavingsPage::pool),
                                        each(words.rankings(), SavingsPage::titled),
                                        h2("How to read this"),
                                        p("""
                                          Each application requests CPU and memory, and nodes are bought to cover what is \
                                          requested, whether or not it is used. The nodes needed come from a simulation: \
                                          requests are set to what the past week's use calls for, and nodes are emptied one \
                                          by one for as long as their pods fit on the others through the week's peak. \
                                          Unused means requested, and not used even at the peak. Money is in the currency \
                                          of the given price, for 730 hours a month. Workloads that are not running now are not counted. \
                                          Nothing in the cluster was changed.""")))
                        .withLang("en"))
                + "\n";
    }

    private static DomContent cards(SavingsReport report) {
        List<DomContent> cards = new ArrayList<>();
        cards.add(div(b(String.valueOf(report.nodesNow())), text("nodes now")));
        if (report.nodesNeeded() != null) {
            cards.add(div(b(String.valueOf(report.nodesNeeded())), text("needed at the week's peak")));
        }
        if (requireNonNullElse(report.nodesSaved(), 0) > 0) {
            cards.add(div(b(String.valueOf(report.nodesSaved())), text("nodes saved"))
                    .withClass("gain"));
            if (report.monthlySaving() != null) {
                cards.add(div(b(SavingsWords.money(report.monthlySaving())), text("saved a month"))
                        .withClass("gain"));
            }
        }
        return div().with(cards).withClass("cards");
    }

    private static DomContent titled(SavingsWords.Table table) {
        List<String> columns = table.columns();
        return each(
                h2(table.title()),
                table(
                        tr(each(
                                columns,
                                column -> th(column).withCondClass(COLUMNS_OF_WORDS.contains(column), "words"))),
                        each(
                                table.rows(),
                                row -> tr().with(IntStream.range(0, row.size())
                                        .mapToObj(i -> td(row.get(i))
                                                .withCondClass(COLUMNS_OF_WORDS.contains(columns.get(i)), "words"))))));
    }

    private static DomContent pool(PoolSavings pool) {
        List<DomContent> parts = new ArrayList<>();
        parts.add(h3("Pool " + pool.name()));
        if (pool.nodesNeeded() != null) {
            int saved = requireNonNullElse(pool.nodesSaved(), 0);
            parts.add(div(span(pool.nodesNeeded() + " needed").withStyle("flex: " + pool.nodesNeeded()))
                    .condWith(
                            saved > 0,
                            span(saved + " saved").withStyle("flex: " + saved).withClass("gain"))
                    .withClass("bar"));
            parts.add(div(chart("CPU", pool, CpuAndMemory::cpuCores), chart("Memory", pool, CpuAndMemory::memoryGiB))
                    .withClass("charts"));
        }
        parts.add(ul(each(SavingsWords.about(pool), line -> li(line))));
        return section().with(parts);
    }

    private static DomContent chart(String what, PoolSavings pool, ToDoubleFunction<CpuAndMemory> amount) {
        List<CpuAndMemory> week = pool.week();
        double requested = amount.applyAsDouble(pool.requested());
        double top = Math.max(
                Math.max(Double.MIN_NORMAL, amount.applyAsDouble(pool.allocatable())),
                Math.max(requested, week.stream().mapToDouble(amount).max().orElse(0)));
        int last = week.size() - 1;
        String points = IntStream.rangeClosed(0, last)
                .mapToObj(hour -> hour + "," + height(amount.applyAsDouble(week.get(hour)), top))
                .collect(joining(" ", "0,100 ", " " + last + ",100"));
        String caption =
                what + " over the past week: used (blue) and requested (dashed), out of what the nodes have (grey)";
        return figure(
                tag("svg")
                        .attr("viewBox", "0 0 " + last + " 100")
                        .attr("preserveAspectRatio", "none")
                        .attr("role", "img")
                        .attr("aria-label", caption)
                        .with(
                                tag("polygon").attr("points", points),
                                tag("line")
                                        .attr("x2", last)
                                        .attr("y1", height(requested, top))
                                        .attr("y2", height(requested, top))),
                figcaption(caption));
    }

    private static String height(double amount, double top) {
        return String.format(Locale.ROOT, "%.1f", 100 - 100 * amount / top);
    }
}
