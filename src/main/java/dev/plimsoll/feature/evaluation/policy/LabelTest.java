package dev.plimsoll.feature.evaluation.policy;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.plimsoll.api.sveltos.ResourceSelector;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Whether a label is one of some values (any value, if there are none), or the opposite. */
record LabelTest(String key, Set<String> values, boolean wanted) {
    private static final String NAME = "[A-Za-z0-9](?:[A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?";
    private static final String DNS_LABEL = "[a-z0-9](?:[a-z0-9-]*[a-z0-9])?";
    private static final Pattern KEY =
            Pattern.compile("(?:(?=[^/]{1,253}/)" + DNS_LABEL + "(?:\\." + DNS_LABEL + ")*/)?" + NAME);
    private static final Pattern VALUE = Pattern.compile("(?:" + NAME + ")?");
    private static final int LONGEST_SELECTOR = 4096;

    LabelTest(String key, List<String> values, boolean wanted) {
        this(key, new TreeSet<>(values), wanted);
    }

    /** A label selector that lets through at least what all the tests do. Equal tests in any order give equal text. */
    static String selector(List<LabelTest> tests) {
        StringJoiner selector = new StringJoiner(",");
        tests.stream().flatMap(test -> test.term().stream()).distinct().sorted().forEach(term -> {
            if (selector.length() + term.length() < LONGEST_SELECTOR) {
                selector.add(term);
            }
        });
        return selector.toString();
    }

    /** No object has a key or value that is not valid, so those are left out rather than read as syntax. */
    private Optional<String> term() {
        List<String> valid = values.stream().filter(VALUE.asMatchPredicate()).toList();
        if (!KEY.matcher(key).matches() || (valid.isEmpty() && !values.isEmpty())) {
            return wanted ? Optional.of(ObjectSelector.NO_OBJECT) : Optional.empty();
        }
        return Optional.of(
                values.isEmpty()
                        ? (wanted ? "" : "!") + key
                        : key + (wanted ? " in (" : " notin (") + String.join(",", valid) + ")");
    }

    boolean holds(Map<String, String> labels) {
        String value = labels.get(key);
        return wanted == (value != null && (values.isEmpty() || values.contains(value)));
    }

    static List<LabelTest> of(ResourceSelector spec, String field) {
        List<LabelTest> tests =
                new ArrayList<>(SpecFields.each(spec.labelFilters(), field + ".labelFilters", LabelTest::filter));
        ResourceSelector.LabelSelector selector = spec.selector();
        if (selector != null) {
            requireNonNullElse(selector.matchLabels(), Map.<String, String>of())
                    .forEach((key, value) -> tests.add(new LabelTest(key, List.of(Strings.nullToEmpty(value)), true)));
            tests.addAll(SpecFields.each(
                    selector.matchExpressions(), field + ".selector.matchExpressions", LabelTest::requirement));
        }
        return tests;
    }

    private static LabelTest filter(ResourceSelector.LabelFilter filter, String field) {
        String key = SpecFields.required(filter.key(), field + ".key");
        List<String> value = List.of(Strings.nullToEmpty(filter.value()));
        return switch (SpecFields.required(filter.operation(), field + ".operation")) {
            case Equal -> new LabelTest(key, value, true);
            case Different -> new LabelTest(key, value, false);
            case Has -> new LabelTest(key, List.of(), true);
            case DoesNotHave -> new LabelTest(key, List.of(), false);
        };
    }

    private static LabelTest requirement(ResourceSelector.Requirement requirement, String field) {
        String key = SpecFields.required(requirement.key(), field + ".key");
        String operator = SpecFields.required(requirement.operator(), field + ".operator");
        List<String> values =
                Lists.transform(requireNonNullElse(requirement.values(), List.of()), Strings::nullToEmpty);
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
