package dev.plimsoll.script.cel;

import com.google.common.base.Strings;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The length of an RE2 expression with its counted repetitions written out. RE2/J builds all of that before it can say
 * how large the program is, and unlike Go it puts no limit on nested repetitions.
 */
final class RegexSize {
    private static final long ENORMOUS = Integer.MAX_VALUE;
    private static final Pattern REPETITION = Pattern.compile("\\{(\\d{1,9})(?:,(\\d{0,9}))?}");
    private static final Pattern FLAGS = Pattern.compile("\\(\\?[imsU-]*+\\)");
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(?:Q.*?(?:\\\\E|\\z)|[pPx]\\{[^}]*+}|.)");
    private static final Pattern CLASS = Pattern.compile("(?s)\\[\\^?+]?+(?:\\[:\\^?[a-z]++:]|\\\\.|[^]])*+]");

    private final String regex;
    private final Deque<Long> outerGroups = new ArrayDeque<>();
    private int at;
    private long size;
    private long lastOperand;

    private RegexSize(String regex) {
        this.regex = regex;
    }

    static long of(String regex) {
        RegexSize reader = new RegexSize(regex);
        while (reader.at < regex.length() && reader.size < ENORMOUS) {
            reader.token();
        }
        return reader.size
                + reader.outerGroups.stream().mapToLong(Long::longValue).sum();
    }

    private void token() {
        int start = at;
        char first = regex.charAt(at);
        MatchResult repetition = first == '{' ? take(REPETITION) : null;
        if (repetition != null) {
            String most = Strings.isNullOrEmpty(repetition.group(2)) ? repetition.group(1) : repetition.group(2);
            long repeated = lastOperand * Math.max(1, Long.parseLong(most));
            size += repeated - lastOperand;
            lastOperand = repeated;
        } else if (first == '(' && take(FLAGS) != null) {
            // Flags are no operand: a repetition after them applies to what came before.
            size++;
        } else if (first == '\\' && take(ESCAPE) != null) {
            size += at - start;
            // Nor is an empty quotation.
            lastOperand = regex.startsWith("\\Q\\E", start) ? lastOperand : 1;
        } else if (first == '[' && take(CLASS) != null) {
            size += at - start;
            lastOperand = 1;
        } else {
            at++;
            character(first);
        }
    }

    private void character(char character) {
        size++;
        if (character == '(') {
            outerGroups.push(size);
            size = 0;
            lastOperand = 0;
        } else if (character == ')' && !outerGroups.isEmpty()) {
            lastOperand = size;
            size += outerGroups.pop();
        } else {
            lastOperand = "*+?".indexOf(character) < 0 ? 1 : lastOperand + 1;
        }
    }

    private @Nullable MatchResult take(Pattern token) {
        Matcher matcher = token.matcher(regex).region(at, regex.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        at = matcher.end();
        return matcher;
    }
}
