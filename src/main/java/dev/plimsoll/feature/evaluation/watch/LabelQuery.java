package dev.plimsoll.feature.evaluation.watch;

import dev.plimsoll.model.meta.LabelSelector;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** A label selector in the syntax of a request. */
final class LabelQuery {
    static final String NO_OBJECT = "none,!none";

    private static final String NAME = "[A-Za-z0-9](?:[A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?";
    private static final String DNS_LABEL = "[a-z0-9](?:[a-z0-9-]*[a-z0-9])?";
    private static final Pattern KEY =
            Pattern.compile("(?:(?=[^/]{1,253}/)" + DNS_LABEL + "(?:\\." + DNS_LABEL + ")*/)?" + NAME);
    private static final Pattern VALUE = Pattern.compile("(?:" + NAME + ")?");
    private static final int LONGEST = 4096;

    private LabelQuery() {}

    /** It lets through at least what the selector does. Equal requirements in any order give equal text. */
    static String of(LabelSelector selector) {
        StringJoiner query = new StringJoiner(",");
        selector.requirements().stream()
                .map(LabelQuery::term)
                .distinct()
                .sorted()
                .forEach(term -> {
                    if (!term.isEmpty() && query.length() + term.length() < LONGEST) {
                        query.add(term);
                    }
                });
        return query.toString();
    }

    /** No object has a key or value that is not valid, so those are left out rather than read as syntax. */
    private static String term(LabelSelector.Requirement requirement) {
        String key = requirement.key();
        boolean valid = KEY.matcher(key).matches();
        List<String> values =
                requirement.listed().stream().filter(VALUE.asMatchPredicate()).toList();
        return switch (requirement.operator()) {
            case IN -> valid && !values.isEmpty() ? key + " in (" + String.join(",", values) + ")" : NO_OBJECT;
            case NOT_IN -> valid && !values.isEmpty() ? key + " notin (" + String.join(",", values) + ")" : "";
            case EXISTS -> valid ? key : NO_OBJECT;
            case DOES_NOT_EXIST -> valid ? "!" + key : "";
        };
    }
}
