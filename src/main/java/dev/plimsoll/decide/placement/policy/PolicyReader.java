package dev.plimsoll.decide.placement.policy;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.decide.placement.DontSchedule;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Rule;
import dev.plimsoll.decide.placement.Strategy;
import dev.plimsoll.decide.placement.StrategyType;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.model.Metric;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Durations;
import dev.plimsoll.model.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;

/** Turns a TASPolicy into a {@link PlacementPolicy}. It never throws: one bad part costs only that part. */
public final class PolicyReader {
    private static final String MISSING_METRIC = "plimsoll.dev/missing-metric";
    private static final String HOLD_FOR = "plimsoll.dev/hold-for";
    private static final String TAINT = "plimsoll.dev/taint";

    private static final int MOST_RULES = 200;
    private static final int MOST_LABELS = 200;
    private static final int MOST_METRICS = 100;
    private static final int MOST_PROBLEMS = 20;
    private static final int LONGEST_PROBLEM = 700;
    /** Longer than any legal one, so a label that is cut stays illegal. */
    private static final int LONGEST_LABEL = 140;

    private final JsonNode object;
    private final Map<String, String> metricNames = new HashMap<>();
    private final List<String> exceeded = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    private PolicyReader(JsonNode object) {
        this.object = object;
    }

    /** {@code types} are the strategies that exist, by name. */
    public static PlacementPolicy read(JsonNode object, SortedMap<String, StrategyType> types, String ownNamespace) {
        return new PolicyReader(object).read(types, ownNamespace);
    }

    private PlacementPolicy read(SortedMap<String, StrategyType> types, String ownNamespace) {
        ObjectRef ref = TasPolicy.TYPE.of(object);
        TasPolicyId id = new TasPolicyId(ref.namespace(), ref.name());
        boolean denyMissing = choice(MISSING_METRIC, "deny", "allow");
        Duration holdFor = holdFor();
        boolean wantsTaint = choice(TAINT, "true", "false");
        boolean taints = wantsTaint && id.namespace().equals(ownNamespace);
        if (wantsTaint && !taints) {
            problems.add(
                    TAINT + ": a taint affects every pod, so only policies in " + ownNamespace + " may ask for it");
        }
        List<Strategy> strategies = new ArrayList<>();
        object.at("/spec/strategies")
                .propertyStream()
                .sorted(Map.Entry.comparingByKey())
                .forEach(entry -> {
                    String path = "spec.strategies." + entry.getKey();
                    try {
                        StrategyType type = types.get(entry.getKey());
                        if (type == null) {
                            throw new BadInputException(path + ": unknown strategy, skipped; the types are "
                                    + String.join(", ", types.keySet()));
                        }
                        if (!withinLimits(type, entry.getValue().path("rules"), path, id)) {
                            return;
                        }
                        TasPolicy.StrategySpec spec = Json.bind(entry.getValue(), TasPolicy.StrategySpec.class, path);
                        Strategy strategy = new Strategy(
                                type,
                                id,
                                rules(type, spec, path),
                                spec.logicalOperator() == TasPolicy.Logic.ALL_OF,
                                holdFor,
                                taints);
                        type.problems(strategy).forEach(problem -> problems.add(path + ": " + problem));
                        strategies.add(strategy);
                    } catch (BadInputException e) {
                        problems.add(String.valueOf(e.getMessage()));
                    }
                });
        if (taints && !object.at("/spec/strategies").has(DontSchedule.NAME)) {
            problems.add(TAINT + ": has no effect without a dontschedule strategy");
        }
        JsonNode created = object.at("/metadata/creationTimestamp");
        Instant createdAt = created.isTextual() ? Instant.parse(created.asText()) : Instant.MAX;
        PlacementPolicy policy = new PlacementPolicy(
                id, createdAt, List.copyOf(strategies), denyMissing, shownProblems(), !exceeded.isEmpty());
        int metrics = policy.metrics().size();
        return metrics > MOST_METRICS
                ? policy.refused("it names " + metrics + " metrics, and the limit is " + MOST_METRICS)
                : policy;
    }

    private boolean withinLimits(StrategyType type, JsonNode rules, String path, TasPolicyId id) {
        int labels = type.readsLabels()
                ? rules.valueStream()
                        .mapToInt(rule -> rule.path("labels").size())
                        .sum()
                : 0;
        if (rules.size() <= MOST_RULES && labels <= MOST_LABELS) {
            return true;
        }
        exceeded.add(path + " of TASPolicy " + id + " is skipped: it has "
                + (rules.size() > MOST_RULES
                        ? rules.size() + " rules, and the limit is " + MOST_RULES
                        : labels + " labels, and the limit is " + MOST_LABELS));
        return false;
    }

    /** They quote the policy, which may be a megabyte of mistakes. */
    private List<String> shownProblems() {
        List<String> shown = new ArrayList<>(exceeded);
        problems.stream()
                .limit(MOST_PROBLEMS)
                .forEach(problem -> shown.add(Ascii.truncate(problem, LONGEST_PROBLEM, "...")));
        if (problems.size() > MOST_PROBLEMS) {
            shown.add("and " + (problems.size() - MOST_PROBLEMS) + " more problems");
        }
        return List.copyOf(shown);
    }

    /** A broken rule drops its whole strategy: under allOf, leaving only the rule out would flag more nodes. */
    private List<Rule> rules(StrategyType type, TasPolicy.StrategySpec spec, String path) {
        List<Rule> rules = new ArrayList<>();
        for (TasPolicy.RuleSpec rule : requireNonNullElse(spec.rules(), List.<TasPolicy.RuleSpec>of())) {
            if (rule == null || rule.metricname() == null || rule.operator() == null) {
                throw new BadInputException(path + ".rules[" + rules.size() + "]: needs metricname and operator");
            }
            if (!Metric.isName(rule.metricname())) {
                throw new BadInputException(path + ".rules[" + rules.size() + "].metricname: " + Metric.NAME_RULE);
            }
            List<String> labels = type.readsLabels() && rule.labels() != null
                    ? rule.labels().stream()
                            .map(label -> Ascii.truncate(String.valueOf(label), LONGEST_LABEL, "..."))
                            .toList()
                    : List.of();
            rules.add(new Rule(
                    metricNames.computeIfAbsent(rule.metricname(), name -> name),
                    rule.operator(),
                    rule.target(),
                    labels));
        }
        return List.copyOf(rules);
    }

    private boolean choice(String annotation, String yes, String no) {
        String value = annotation(annotation, no);
        if (!value.equalsIgnoreCase(yes) && !value.equalsIgnoreCase(no)) {
            problems.add(
                    annotation + ": \"" + value + "\" is neither " + yes + " nor " + no + ", so " + no + " applies");
        }
        return value.equalsIgnoreCase(yes);
    }

    private Duration holdFor() {
        try {
            return Durations.parse(annotation(HOLD_FOR, "0"));
        } catch (BadInputException e) {
            problems.add(HOLD_FOR + ": " + e.getMessage());
            return Duration.ZERO;
        }
    }

    private String annotation(String key, String absent) {
        return object.at("/metadata/annotations").path(key).asText(absent).strip();
    }
}
