package dev.plimsoll.script.cel;

import dev.plimsoll.script.CallBudget;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** CEL's {@code matches}, which can be stopped at the limits. */
final class TextSearch {
    private static final int LARGEST_REGEX = 10_000;
    private static final int INSTRUCTION_BYTES = 1000;

    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[msU-]*+i");
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(?:x\\{0*([0-9a-fA-F]{1,6})}|.)");
    /** RE2/J never finishes folding the case of these old Cyrillic letters, alone or inside a range. */
    private static final Pattern UNFOLDABLE =
            Pattern.compile("[\\x{1C80}-\\x{1C88}]|[\\x00-\\x{1C7F}]-\\\\?[\\x{1C80}-\\x{10FFFF}]");

    private TextSearch() {}

    static boolean matches(String text, String regex, CallBudget budget) {
        long size = regex.length() > LARGEST_REGEX ? regex.length() : RegexSize.of(regex);
        if (size > LARGEST_REGEX) {
            throw budget.exceed("a regular expression is over the limit of " + LARGEST_REGEX
                    + " characters, with its repetitions written out");
        }
        if (IGNORES_CASE.matcher(regex).find()
                && UNFOLDABLE.matcher(withoutHexEscapes(regex)).find()) {
            throw budget.exceed(
                    "a regular expression cannot ignore the case of U+1C80 to U+1C88, or of a range with them");
        }
        long mark = budget.reserved();
        budget.reserve(size * INSTRUCTION_BYTES);
        try {
            return com.google.re2j.Pattern.compile(regex)
                    .matcher(new Metered(text, budget))
                    .find();
        } finally {
            budget.releaseTo(mark);
        }
    }

    private static String withoutHexEscapes(String regex) {
        return ESCAPE.matcher(regex)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        escape.group(1) == null
                                ? escape.group()
                                : Character.toString(
                                        Math.min(Integer.parseInt(escape.group(1), 16), Character.MAX_CODE_POINT))));
    }

    private record Metered(String text, CallBudget budget) implements CharSequence {
        @Override
        public int length() {
            return text.length();
        }

        @Override
        public char charAt(int index) {
            budget.step();
            return text.charAt(index);
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}
