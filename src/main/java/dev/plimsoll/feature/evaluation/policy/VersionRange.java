package dev.plimsoll.feature.evaluation.policy;

import com.google.common.base.Splitter;
import dev.plimsoll.api.sveltos.Classifier;
import dev.plimsoll.feature.evaluation.result.PolicyException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.semver4j.Semver;

/**
 * One entry of {@code kubernetesVersionConstraints}. Upstream joins the comparison and the version into one expression
 * of Go's Masterminds syntax. That has commas and {@code !=}, which semver4j lacks, so it is given one term at a time.
 */
record VersionRange(String text, List<List<Term>> alternatives) {
    private static final int LONGEST = 256;
    private static final Pattern TERM = Pattern.compile(
            "\\G[\\s,]*(!=|>=|=>|<=|=<|~>|[=<>~^]?)\\s*v?((?:\\d{1,9}|[xX*])(?:\\.(?:\\d{1,9}|[xX*])){0,2})"
                    + "(-[0-9A-Za-z.-]+)?(?:\\+[0-9A-Za-z.-]+)?(?=[\\s,]|$)");
    private static final Pattern HYPHEN_RANGE = Pattern.compile("(?<!\\S)(\\S+)\\s+-\\s+(\\S+)");

    record Term(String range, boolean wanted) {}

    static VersionRange of(Classifier.VersionConstraint spec, String field) {
        String version = SpecFields.required(spec.version(), field + ".version");
        if (version.length() > LONGEST) {
            throw new PolicyException(field + ".version", "is longer than " + LONGEST + " characters");
        }
        String operator =
                switch (SpecFields.required(spec.comparison(), field + ".comparison")) {
                    case Equal -> "=";
                    case NotEqual -> "!=";
                    case GreaterThan -> ">";
                    case GreaterThanOrEqualTo -> ">=";
                    case LessThan -> "<";
                    case LessThanOrEqualTo -> "<=";
                };
        String text = operator + " " + version.strip();
        return new VersionRange(
                text,
                Splitter.on("||")
                        .trimResults()
                        .splitToStream(text)
                        .map(alternative -> terms(
                                        HYPHEN_RANGE.matcher(alternative).replaceAll(">=$1 <=$2"))
                                .orElseThrow(() -> new PolicyException(
                                        field + ".version",
                                        "\"" + version + "\" is not a version, such as 1.29 or 1.29.3")))
                        .toList());
    }

    private static Optional<List<Term>> terms(String text) {
        List<Term> terms = new ArrayList<>();
        Matcher term = TERM.matcher(text);
        int end = 0;
        while (term.find()) {
            String operator =
                    switch (term.group(1)) {
                        case "", "!=" -> "=";
                        case "=>" -> ">=";
                        case "=<" -> "<=";
                        case "~>" -> "~";
                        default -> term.group(1);
                    };
            terms.add(new Term(
                    range(operator, term.group(2), term.group(3) != null),
                    !term.group(1).equals("!=")));
            end = term.end();
        }
        return end > 0 && end == text.length() ? Optional.of(terms) : Optional.empty();
    }

    /** A cluster's version is never a pre-release, so all pre-releases of one release compare alike. */
    private static String range(String operator, String version, boolean preRelease) {
        List<String> numbers = Splitter.on('.')
                .splitToStream(version)
                .takeWhile(part -> Character.isDigit(part.charAt(0)))
                .map(part -> String.valueOf(Integer.parseInt(part)))
                .toList();
        if (numbers.isEmpty()) {
            return operator.equals("<") ? "<0.0.0" : ">=0.0.0";
        }
        return operator + String.join(".", numbers) + (preRelease && numbers.size() == 3 ? "-0" : "");
    }

    boolean holds(KubernetesVersion version) {
        Semver actual = new Semver(version.text());
        return alternatives.stream()
                .anyMatch(terms -> terms.stream().allMatch(term -> actual.satisfies(term.range()) == term.wanted()));
    }
}
