package dev.plimsoll.feature.placement.explain;

import dev.plimsoll.explanation.Amounts;
import dev.plimsoll.explanation.NodeExplanation;
import dev.plimsoll.explanation.PodExplanation;
import dev.plimsoll.explanation.Section;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Placement's tables in the text of {@code explain}. */
public final class PlacementText {
    private PlacementText() {}

    public static Section policies(NodeExplanation node) {
        return Section.of(
                Section.Topic.SCHEDULING,
                "Policies",
                "there is no TASPolicy",
                node.policies().stream()
                        .map(policy -> List.of(
                                policy.policy(),
                                policy.rejection() == null
                                        ? "lets its pods on"
                                        : "keeps its pods off (" + policy.rejection() + ")",
                                figures(policy.readings()))));
    }

    public static Section candidates(PodExplanation pod, int mostNodes) {
        int all = pod.nodes().size();
        long passing =
                pod.nodes().stream().filter(node -> node.rejection() == null).count();
        return new Section(
                Section.Topic.SCHEDULING,
                "Under TASPolicy " + pod.policy() + ", " + passing + " of " + Amounts.count(all, "node") + " pass",
                Stream.concat(
                                Stream.of(List.of("NODE", "SCORE", "READINGS", "VERDICT")),
                                pod.nodes().stream().limit(mostNodes).map(PlacementText::candidate))
                        .toList(),
                all > mostNodes ? "and " + (all - mostNodes) + " more; --all-nodes lists them" : "");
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

    private static List<String> candidate(PodExplanation.Candidate candidate) {
        return List.of(
                candidate.node(),
                Objects.toString(candidate.score(), "-"),
                figures(candidate.readings()),
                candidate.rejection() == null ? "passes" : "rejected by " + candidate.rejection());
    }
}
