package dev.plimsoll.script.lua.library;

import com.google.common.base.Ascii;
import dev.plimsoll.script.CallBudget;
import dev.plimsoll.script.lua.vm.LuaError;
import dev.plimsoll.script.lua.vm.Values;
import java.util.stream.IntStream;

/** Lua's patterns, by backtracking that keeps an eye on the clock. */
final class PatternMatcher {
    private static final int FAILED = -1;
    private static final int OPEN = -1;
    private static final int POSITION = -2;
    private static final int MOST_CAPTURES = 32;
    private static final int DEEPEST = 200;

    private final String subject;
    private final String pattern;
    private final CallBudget budget;
    private final int[] captureStart = new int[MOST_CAPTURES];
    private final int[] captureEnd = new int[MOST_CAPTURES];
    private int captures;
    private int depth;
    private int start;
    private int end;
    private int searchFrom;

    PatternMatcher(String subject, String pattern, int from, CallBudget budget) {
        this.subject = subject;
        this.pattern = pattern;
        this.searchFrom = from;
        this.budget = budget;
    }

    /** Finds the next match. After an empty one the search moves on by a byte. */
    boolean find() {
        boolean anchored = pattern.startsWith("^");
        while (searchFrom <= subject.length()) {
            start = searchFrom;
            captures = 0;
            depth = 0;
            end = match(start, anchored ? 1 : 0);
            searchFrom = anchored ? Integer.MAX_VALUE : Math.max(start + 1, end);
            if (end != FAILED) {
                return true;
            }
        }
        return false;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    String whole() {
        return subject.substring(start, end);
    }

    Object[] captures() {
        return IntStream.range(0, captures).mapToObj(this::capture).toArray();
    }

    Object[] capturesOrWhole() {
        return captures == 0 ? Values.of(whole()) : captures();
    }

    /** Counts from 0. Without captures, the first one is the whole match. */
    Object capture(int index) {
        if (index == 0 && captures == 0) {
            return whole();
        } else if (index >= captures) {
            throw new LuaError("invalid capture index");
        } else if (captureEnd[index] == OPEN) {
            throw new LuaError("unfinished capture");
        } else if (captureEnd[index] == POSITION) {
            return captureStart[index] + 1.0;
        }
        if (captures > 1) {
            // Nested captures can be many copies of the subject.
            budget.allocate((long) captures * (captureEnd[index] - captureStart[index]));
        }
        return subject.substring(captureStart[index], captureEnd[index]);
    }

    /** Where the pattern from {@code item} on stops matching the subject from {@code at} on. */
    private int match(int at, int item) {
        if (++depth > DEEPEST) {
            throw new LuaError("pattern too complex");
        }
        int result = matchItems(at, item);
        depth--;
        return result;
    }

    private int matchItems(int from, int firstItem) {
        int at = from;
        int item = firstItem;
        budget.step();
        while (at != FAILED && item < pattern.length()) {
            budget.step();
            char symbol = pattern.charAt(item);
            char following = patternAt(item + 1);
            if (symbol == '(') {
                return following == ')' ? open(at, item + 2, POSITION) : open(at, item + 1, OPEN);
            } else if (symbol == ')') {
                return close(at, item + 1);
            } else if (symbol == '$' && item + 1 == pattern.length()) {
                return at == subject.length() ? at : FAILED;
            } else if (symbol == '%' && following == 'b') {
                at = balanced(at, patternAt(item + 2), patternAt(item + 3));
                item += 4;
            } else if (symbol == '%' && following >= '0' && following <= '9') {
                at = repeated(at, following - '1');
                item += 2;
            } else {
                int next = classEnd(item);
                if ("*+-?".indexOf(patternAt(next)) >= 0) {
                    return quantified(at, item, next);
                }
                at = accepts(at, item, next) ? at + 1 : FAILED;
                item = next;
            }
        }
        return at;
    }

    private int quantified(int at, int item, int quantifierAt) {
        char quantifier = pattern.charAt(quantifierAt);
        if (quantifier == '-') {
            for (int tried = at; ; tried++) {
                int result = match(tried, quantifierAt + 1);
                if (result != FAILED || !accepts(tried, item, quantifierAt)) {
                    return result;
                }
            }
        }
        int most = 0;
        while ((quantifier != '?' || most == 0) && accepts(at + most, item, quantifierAt)) {
            most++;
        }
        for (int taken = most; taken >= (quantifier == '+' ? 1 : 0); taken--) {
            int result = match(at + taken, quantifierAt + 1);
            if (result != FAILED) {
                return result;
            }
        }
        return FAILED;
    }

    private int open(int at, int item, int kind) {
        if (captures == MOST_CAPTURES) {
            throw new LuaError("too many captures");
        }
        captureStart[captures] = at;
        captureEnd[captures++] = kind;
        int result = match(at, item);
        if (result == FAILED) {
            captures--;
        }
        return result;
    }

    private int close(int at, int item) {
        for (int i = captures - 1; i >= 0; i--) {
            if (captureEnd[i] == OPEN) {
                captureEnd[i] = at;
                int result = match(at, item);
                if (result == FAILED) {
                    captureEnd[i] = OPEN;
                }
                return result;
            }
        }
        throw new LuaError("invalid ')' in pattern");
    }

    private int balanced(int at, char opening, char closing) {
        if (at >= subject.length() || subject.charAt(at) != opening) {
            return FAILED;
        }
        int level = 1;
        for (int i = at + 1; i < subject.length(); i++) {
            budget.step();
            if (subject.charAt(i) == closing) {
                if (--level == 0) {
                    return i + 1;
                }
            } else if (subject.charAt(i) == opening) {
                level++;
            }
        }
        return FAILED;
    }

    private int repeated(int at, int index) {
        if (index < 0 || index >= captures || captureEnd[index] < 0) {
            throw new LuaError("invalid capture index");
        }
        int length = captureEnd[index] - captureStart[index];
        return subject.regionMatches(at, subject, captureStart[index], length) ? at + length : FAILED;
    }

    /** The pattern's byte, or past its end a char that is no byte. */
    private char patternAt(int index) {
        return index < pattern.length() ? pattern.charAt(index) : Character.MAX_VALUE;
    }

    private int classEnd(int item) {
        if (pattern.charAt(item) != '[') {
            return item + (pattern.charAt(item) == '%' ? 2 : 1);
        }
        int i = item + (patternAt(item + 1) == '^' ? 2 : 1);
        do {
            if (i >= pattern.length()) {
                throw new LuaError("malformed pattern (missing ']')");
            }
            i += pattern.charAt(i) == '%' ? 2 : 1;
        } while (patternAt(i) != ']');
        return i + 1;
    }

    private boolean accepts(int at, int item, int itemEnd) {
        budget.step();
        if (at >= subject.length()) {
            return false;
        }
        char c = subject.charAt(at);
        return switch (pattern.charAt(item)) {
            case '.' -> true;
            case '%' -> inClass(c, patternAt(item + 1));
            case '[' -> patternAt(item + 1) == '^' ? !inSet(c, item + 2, itemEnd - 1) : inSet(c, item + 1, itemEnd - 1);
            default -> pattern.charAt(item) == c;
        };
    }

    private boolean inSet(char c, int from, int to) {
        int i = from;
        boolean found = false;
        while (i < to && !found) {
            char member = pattern.charAt(i);
            if (member == '%') {
                found = inClass(c, pattern.charAt(i + 1));
                i += 2;
            } else if (i + 2 < to && pattern.charAt(i + 1) == '-') {
                found = member <= c && c <= pattern.charAt(i + 2);
                i += 3;
            } else {
                found = member == c;
                i++;
            }
        }
        return found;
    }

    private static boolean inClass(char c, char name) {
        char lower = Ascii.toLowerCase(name);
        if ("acdlpsuwxz".indexOf(lower) < 0) {
            return c == name;
        }
        boolean letter = Ascii.isLowerCase(c) || Ascii.isUpperCase(c);
        boolean digit = c >= '0' && c <= '9';
        boolean member =
                switch (lower) {
                    case 'a' -> letter;
                    case 'c' -> c < ' ' || c == 127;
                    case 'd' -> digit;
                    case 'l' -> Ascii.isLowerCase(c);
                    case 'p' -> c > ' ' && c < 127 && !letter && !digit;
                    case 's' -> c == ' ' || (c >= '\t' && c <= '\r');
                    case 'u' -> Ascii.isUpperCase(c);
                    case 'w' -> letter || digit;
                    case 'x' -> Character.digit(c, 16) >= 0;
                    default -> c == 0;
                };
        return member == (lower == name);
    }
}
