package dev.plimsoll.evaluation.policy;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.plimsoll.evaluation.api.ResourceSelector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Whether a label is one of some values (any value, if there are none), or the opposite. */
record LabelTest(String key, List<String> values, boolean wanted) {
    boolean holds(Map<String, String> labels) {
        String value = labels.get(key);
        return wanted == (value != null && (values.isEmpty() || values.contains(value)));
    }

    static List<LabelTest> of(ResourceSelector spec, String field) {
        List<LabelTest> tests =
                new ArrayList<>(Fields.each(spec.labelFilters(), field + ".labelFilters", LabelTest::filter));
        ResourceSelector.LabelSelector selector = spec.selector();
        if (selector != null) {
            requireNonNullElse(selector.matchLabels(), Map.<String, String>of())
                    .forEach((key, value) -> tests.add(new LabelTest(key, List.of(Strings.nullToEmpty(value)), true)));
            tests.addAll(Fields.each(
                    selector.matchExpressions(), field + ".selector.matchExpressions", LabelTest::requirement));
        }
        return tests;
    }

    private static LabelTest filter(ResourceSelector.LabelFilter filter, String field) {
        String key = Fields.required(filter.key(), field + ".key");
        List<String> value = List.of(Strings.nullToEmpty(filter.value()));
        return switch (Fields.required(filter.operation(), field + ".operation")) {
            case Equal -> new LabelTest(key, value, true);
            case Different -> new LabelTest(key, value, false);
            case Has -> new LabelTest(key, List.of(), true);
            case DoesNotHave -> new LabelTest(key, List.of(), false);
        };
    }

    private static LabelTest requirement(ResourceSelector.Requirement requirement, String field) {
        String key = Fields.required(requirement.key(), field + ".key");
        String operator = Fields.required(requirement.operator(), field + ".operator");
        List<String> values = requireNonNullElse(requirement.values(), List.of());
        boolean takesValues =
                switch (operator) {
                    case "In", "NotIn" -> true;
                    case "Exists", "DoesNotExist" -> false;
                    default ->
                        throw new PolicyException(
                                field + ".operator", "\"" + operator + "\" is not In, NotIn, Exists or DoesNotExist");
                };
        if (takesValues == values.isEmpty()) {
            throw new PolicyException(
                    field + ".values", (takesValues ? "is required for " : "must be empty for ") + operator);
        }
        return new LabelTest(key, values, operator.equals("In") || operator.equals("Exists"));
    }
}
