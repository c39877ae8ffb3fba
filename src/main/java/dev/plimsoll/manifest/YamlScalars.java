package dev.plimsoll.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigInteger;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What unquoted text means to kubectl. Its YAML 1.1 differs from SnakeYAML's: {@code y} and {@code n} are booleans,
 * {@code 1e3} and {@code 0o17} are numbers, and dates and {@code 22:22} stay text.
 */
final class YamlScalars {
    private static final Set<String> TRUE =
            Set.of("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON");
    private static final Set<String> FALSE =
            Set.of("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF");
    private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}+)|0[bB]([01]+)|0[oO]?([0-7]+)|(0|[1-9]\\d*))");
    private static final int[] RADIX_OF_GROUP = {0, 0, 16, 2, 8, 10};
    private static final Pattern FLOAT = Pattern.compile("[-+]?(\\.\\d+|\\d+(\\.\\d*)?)([eE][-+]?\\d+)?");
    private static final Pattern NOT_FINITE = Pattern.compile("[-+]?\\.(inf|Inf|INF)|\\.(nan|NaN|NAN)");
    private static final int LONGEST_NUMBER = 400;

    private YamlScalars() {}

    /** Infinity and NaN, which JSON cannot hold, come back as a missing node. */
    static JsonNode resolve(String text) {
        if (NULL.contains(text)) {
            return NullNode.getInstance();
        }
        if (TRUE.contains(text) || FALSE.contains(text)) {
            return BooleanNode.valueOf(TRUE.contains(text));
        }
        if ("+-.0123456789".indexOf(text.charAt(0)) < 0 || text.length() > LONGEST_NUMBER) {
            return TextNode.valueOf(text);
        }
        if (NOT_FINITE.matcher(text).matches()) {
            return MissingNode.getInstance();
        }
        String digits = text.replace("_", "");
        return integer(digits).or(() -> decimal(digits)).orElseGet(() -> TextNode.valueOf(text));
    }

    private static Optional<JsonNode> integer(String digits) {
        Matcher parts = INTEGER.matcher(digits);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int group = 2;
        while (parts.group(group) == null) {
            group++;
        }
        BigInteger value = new BigInteger(parts.group(1) + parts.group(group), RADIX_OF_GROUP[group]);
        return value.bitLength() < Long.SIZE ? Optional.of(whole(value.longValue())) : Optional.empty();
    }

    private static Optional<JsonNode> decimal(String digits) {
        if (!FLOAT.matcher(digits).matches()) {
            return Optional.empty();
        }
        double value = Double.parseDouble(digits);
        if (Double.isInfinite(value)) {
            return Optional.empty();
        }
        // kubectl goes through JSON, where 1.0 becomes 1.
        boolean whole = value == Math.rint(value) && Math.abs(value) < 0x1p63;
        return Optional.of(whole ? whole((long) value) : DoubleNode.valueOf(value));
    }

    private static JsonNode whole(long value) {
        return value == (int) value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
    }
}
