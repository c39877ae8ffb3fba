package dev.plimsoll.placement;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.cluster.BadInputException;
import dev.plimsoll.cluster.Durations;
import dev.plimsoll.cluster.Json;
import dev.plimsoll.cluster.ObjectRef;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Turns a TASPolicy into a {@link Policy}. It never throws: one bad part costs only that part. */
final class PolicyReader {
    private static final String MISSING_METRIC = "plimsoll.dev/missing-metric";
    private static final String HOLD_FOR = "plimsoll.dev/hold-for";
    private static final String TAINT = "plimsoll.dev/taint";

    private final ObjectNode object;
    private final List<String> problems = new ArrayList<>();

    private PolicyReader(ObjectNode object) {
        this.object = object;
    }

    static Policy read(ObjectNode object, StrategyRegistry registry, String ownNamespace) {
        return new PolicyReader(object).read(registry, ownNamespace);
    }

    private Policy read(StrategyRegistry registry, String ownNamespace) {
        ObjectRef ref = TasPolicy.TYPE.of(object);
        PolicyId id = new PolicyId(ref.namespace(), ref.name());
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
                        StrategyType type = registry.type(entry.getKey())
                                .orElseThrow(
                                        () -> new BadInputException(path + ": unknown strategy, skipped; the types are "
                                                + String.join(", ", registry.types())));
                        TasPolicy.StrategySpec spec = Json.bind(entry.getValue(), TasPolicy.StrategySpec.class, path);
                        Strategy strategy = new Strategy(
                                type,
                                id,
                                rules(spec, path),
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
        return new Policy(object, id, List.copyOf(strategies), denyMissing, List.copyOf(problems));
    }

    /** A broken rule drops its whole strategy: under allOf, leaving only the rule out would flag more nodes. */
    private static List<Rule> rules(TasPolicy.StrategySpec spec, String path) {
        List<Rule> rules = new ArrayList<>();
        for (TasPolicy.RuleSpec rule : requireNonNullElse(spec.rules(), List.<TasPolicy.RuleSpec>of())) {
            if (rule == null || rule.metricname() == null || rule.operator() == null) {
                throw new BadInputException(path + ".rules[" + rules.size() + "]: needs metricname and operator");
            }
            List<String> labels = requireNonNullElse(rule.labels(), List.<String>of()).stream()
                    .map(String::valueOf)
                    .toList();
            rules.add(new Rule(rule.metricname(), rule.operator(), rule.target(), labels));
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
