package dev.plimsoll.console;

import com.google.common.base.Strings;
import dev.plimsoll.console.NodeSummary.Load;
import dev.plimsoll.console.PodExplanation.Candidate;
import dev.plimsoll.model.text.Durations;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Explanations as text for a terminal. */
public final class ExplanationText {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Cf}]");

    private final StringBuilder text = new StringBuilder();

    private ExplanationText() {}

    /** A message from the cluster must not move the cursor or forge a line. */
    static String printable(String text) {
        return CONTROL.matcher(text).replaceAll(" ");
    }

    public static String of(NodeExplanation explanation) {
        NodeSummary node = explanation.node();
        ExplanationText out = new ExplanationText();
        out.line("Node " + node.name() + ": " + (node.ready() ? "Ready" : "not Ready") + ", "
                + Amounts.count(node.pods(), "pod"));
        node.risks().forEach(risk -> out.line("  " + risk.kind() + ": " + risk.message()));
        out.section(
                "Size",
                "",
                Stream.of(
                        List.of("", "REAL", "ADVERTISED", "REQUESTED", "USED"),
                        load("cpu", node.cpu(), Amounts::cores),
                        load("memory", node.memory(), Amounts::gibibytes)));
        out.section(
                "Overcommit",
                "no NodeOvercommitConfig is in force here",
                explanation.ratios().stream().map(ratio -> List.of(ratio.explanation(), "limit: " + ratio.limit())));
        out.section(
                "Readings",
                "none",
                explanation.readings().stream()
                        .map(reading -> List.of(
                                reading.metric(),
                                reading.value() == null
                                        ? "none"
                                        : Amounts.number(reading.value().doubleValue()),
                                reading.ageSeconds() == null
                                        ? ""
                                        : Durations.format(Duration.ofSeconds(reading.ageSeconds())) + " old"
                                                + (reading.fresh() ? "" : ", expired"),
                                reading.note())));
        out.section(
                "Policies",
                "there is no TASPolicy",
                explanation.policies().stream()
                        .map(policy -> List.of(
                                policy.policy(),
                                policy.rejection() == null
                                        ? "lets its pods on"
                                        : "keeps its pods off (" + policy.rejection() + ")",
                                figures(policy.readings()))));
        out.section(
                "Labels and taints",
                "none from Plimsoll",
                explanation.marks().stream()
                        .map(mark ->
                                List.of(mark.mark() + (mark.present() ? "" : " (not on the node)"), mark.reason())));
        out.section(
                "Rebalancing",
                "no Rebalancer is at work",
                explanation.rebalancing().stream().map(List::of));
        return out.endWith(explanation.decisions());
    }

    public static String of(PodExplanation pod, int mostNodes) {
        ExplanationText out = new ExplanationText();
        out.line("Pod " + pod.namespace() + "/" + pod.name() + ": " + pod.phase()
                + (pod.node() == null ? "" : " on " + pod.node()));
        pod.notes().forEach(note -> out.line("  " + note));
        if (!pod.nodes().isEmpty()) {
            long passing = pod.nodes().stream()
                    .filter(node -> node.rejection() == null)
                    .count();
            out.section(
                    "Under TASPolicy " + pod.policy() + ", " + passing + " of "
                            + Amounts.count(pod.nodes().size(), "node") + " pass",
                    "",
                    Stream.concat(
                            Stream.of(List.of("NODE", "SCORE", "READINGS", "VERDICT")),
                            pod.nodes().stream().limit(mostNodes).map(ExplanationText::candidate)));
            if (pod.nodes().size() > mostNodes) {
                out.line("  and " + (pod.nodes().size() - mostNodes) + " more; --all-nodes lists them");
            }
        }
        out.section(
                "May it go now?",
                "",
                Stream.of(
                        List.of(
                                "evict",
                                pod.eviction().allowed(),
                                pod.eviction().reason()),
                        List.of(
                                "delete",
                                pod.deletion().allowed(),
                                pod.deletion().reason())));
        out.section("Rebalancing", "", Stream.of(List.of(pod.rebalancing())));
        return out.endWith(pod.decisions());
    }

    private static List<String> load(String resource, Load load, LongFunction<String> amount) {
        return List.of(
                resource,
                amount.apply(load.real()),
                amount.apply(load.advertised()),
                amount.apply(load.requested()),
                load.used() == null
                        ? "unknown"
                        : amount.apply(load.used()) + " (" + Math.round(100 * Math.max(0, load.usedShare())) + "%)");
    }

    private static String figures(List<PodExplanation.Figure> figures) {
        String readings = figures.stream()
                .map(figure -> figure.metric() + "=" + Amounts.number(figure.measured())
                        + (figure.expected() == figure.measured()
                                ? ""
                                : " (" + Amounts.number(figure.expected()) + " with new pods)"))
                .collect(Collectors.joining(", "));
        return readings.isEmpty() ? "none fresh" : readings;
    }

    private static List<String> candidate(Candidate candidate) {
        return List.of(
                candidate.node(),
                Objects.toString(candidate.score(), "-"),
                figures(candidate.readings()),
                candidate.rejection() == null ? "passes" : "rejected by " + candidate.rejection());
    }

    private String endWith(List<Decision> decisions) {
        section(
                "Recent decisions",
                "none",
                decisions.stream().map(decision -> List.of(decision.time(), decision.reason(), decision.message())));
        return text.toString();
    }

    private void line(String line) {
        text.append(printable(line).stripTrailing()).append('\n');
    }

    private void section(String title, String ifEmpty, Stream<List<String>> table) {
        List<List<String>> rows = table.toList();
        line("");
        line(title);
        if (rows.isEmpty()) {
            line("  " + ifEmpty);
            return;
        }
        int[] widths = new int[rows.get(0).size()];
        Arrays.setAll(
                widths,
                column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0));
        rows.forEach(row -> line(IntStream.range(0, widths.length)
                .mapToObj(column -> "  " + Strings.padEnd(row.get(column), widths[column], ' '))
                .collect(Collectors.joining())));
    }
}
