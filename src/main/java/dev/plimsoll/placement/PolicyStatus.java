package dev.plimsoll.placement;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.plimsoll.cluster.Conditions;
import dev.plimsoll.cluster.Names;
import dev.plimsoll.plan.Plan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A policy's status, from one pass's readings and marking. Pure. */
final class PolicyStatus {
    private static final int LISTED_NODES = 50;

    private PolicyStatus() {}

    static TasPolicy.Status of(Policy policy, Readings readings, Marking marking) {
        List<String> problems = problems(policy, marking);
        List<TasPolicy.Violation> violations = new ArrayList<>();
        List<String> sentences = new ArrayList<>();
        for (Strategy strategy : policy.strategies()) {
            List<String> nodes = strategy.type() instanceof StrategyType.Scoring
                    ? List.of()
                    : readings.nodes().names(readings.violating(strategy));
            if (!nodes.isEmpty()) {
                violations.add(new TasPolicy.Violation(
                        strategy.type().name(),
                        nodes.size(),
                        nodes.stream().limit(LISTED_NODES).toList()));
                sentences.add(strategy.type().name() + " is violated by " + Names.few(nodes));
            }
        }
        List<TasPolicy.MissingMetric> missing = new ArrayList<>();
        List<String> gaps = new ArrayList<>();
        for (String metric : policy.metrics()) {
            List<String> nodes = readings.nodes().names(readings.missing(metric));
            if (!nodes.isEmpty()) {
                String why = readings.metric(metric).whyMissing(readings.now());
                missing.add(new TasPolicy.MissingMetric(metric, nodes.size(), why));
                gaps.add("no fresh reading of " + metric + " for " + Names.few(nodes) + " (" + why + ")");
            }
        }
        sentences.addAll(gaps);
        sentences.addAll(problems);
        return new TasPolicy.Status(
                !violations.isEmpty() ? "Violating" : missing.isEmpty() ? "Compliant" : "Unknown",
                sentence(sentences, "no node violates it"),
                policy.object().at("/metadata/generation").asLong(),
                new Conditions(policy.object(), readings.now())
                        .add(
                                "Valid",
                                problems.isEmpty(),
                                problems.isEmpty() ? "Accepted" : "PartlySkipped",
                                sentence(problems, "all of it applies"))
                        .add(
                                "MetricsAvailable",
                                gaps.isEmpty(),
                                gaps.isEmpty() ? "Fresh" : "ReadingsMissing",
                                sentence(gaps, "every node has fresh readings"))
                        .list(),
                violations,
                missing);
    }

    /** TAS's definition drops all but two fields; writing the rest again at every pass would never end. */
    static Plan plan(Policy policy, TasPolicy.Status status) {
        JsonNode stored = policy.object().path("status");
        boolean pruned = !stored.has("observedGeneration")
                && stored.path("compliance").asText().equals(status.compliance())
                && stored.path("message").asText().equals(status.message());
        return pruned ? Plan.EMPTY : Plan.status(TasPolicy.TYPE, policy.object(), status);
    }

    private static List<String> problems(Policy policy, Marking marking) {
        List<String> problems = new ArrayList<>(policy.problems());
        for (Strategy strategy : policy.strategies()) {
            if (strategy.type() instanceof StrategyType.Enforceable type
                    && (marking.untainted() > 0 || !marking.taken().isEmpty())) {
                type.declares(strategy).stream()
                        .sorted(Comparator.comparing(Mark::toString))
                        .forEach(mark -> {
                            List<String> nodes = marking.taken().get(mark);
                            if (nodes != null) {
                                problems.add("label " + mark.key() + " was set by someone else, and is left alone, on "
                                        + Names.few(nodes.stream().distinct().toList()));
                            } else if (mark.equals(Mark.TAINT) && marking.untainted() > 0) {
                                problems.add("--max-tainted-percent leaves " + marking.untainted()
                                        + " violating nodes without the taint");
                            }
                        });
            }
        }
        return problems;
    }

    private static String sentence(List<String> parts, String none) {
        return parts.isEmpty() ? none : Ascii.truncate(String.join("; ", parts), 4096, "...");
    }
}
