package dev.plimsoll.runtime.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.io.BaseEncoding;
import dev.plimsoll.model.meta.ResourceType;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes values out of what the API server says about a write, and leaves the fields' names. Any value may be secret. */
public final class Redaction {
    private static final String HIDDEN = "(hidden)";
    private static final Pattern WRONG_TYPE = Pattern.compile("(expected [^,\\n]{1,40}), got [^\\n]*+");
    private static final Pattern BEFORE_A_VALUE =
            Pattern.compile("(?:(?:Invalid|Unsupported|Duplicate) value|: Not found): ");
    private static final Pattern DECODER =
            Pattern.compile("(cannot unmarshal number) [-\\d][^ ]*+|(invalid character) '[^ ]++");
    private static final Set<String> OPEN_IN_A_SECRET = Set.of("apiVersion", "kind", "name", "namespace");
    /** Each value costs a search of the message. */
    private static final int LONGEST_MESSAGE = 8192;

    private Redaction() {}

    /** {@code sent} is the object that the message is about, or a patch of it. */
    public static String of(String message, ResourceType type, JsonNode sent) {
        String text = WRONG_TYPE.matcher(message).replaceAll("$1");
        text = DECODER.matcher(text).replaceAll("$1$2");
        text = Ascii.truncate(withoutQuotedValues(text), LONGEST_MESSAGE, "...");
        // Webhooks and policies quote values in words of their own.
        Set<String> secrets =
                new TreeSet<>(Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));
        collect(sent, type.equals(ResourceType.SECRET), secrets);
        for (String secret : secrets) {
            if (text.contains(secret)) {
                // A short value would match parts of ordinary words.
                String edge = secret.length() < 6 ? "(?<![\\w.-])%s(?![\\w-])" : "%s";
                text = text.replaceAll(edge.formatted(Pattern.quote(secret)), HIDDEN);
            }
        }
        return text;
    }

    private static String withoutQuotedValues(String message) {
        StringBuilder text = new StringBuilder();
        Matcher introduction = BEFORE_A_VALUE.matcher(message);
        int from = 0;
        while (introduction.find(from)) {
            text.append(message, from, introduction.end()).append(HIDDEN);
            from = endOfValue(message, introduction.end());
        }
        return text + message.substring(from);
    }

    /** A value is a quoted text, a number, or a whole structure as JSON or as Go prints it. */
    private static int endOfValue(String message, int start) {
        boolean quoted = false;
        int depth = 0;
        int at = start;
        while (at < message.length()) {
            char next = message.charAt(at);
            if (next == '"') {
                quoted = !quoted;
            } else if (quoted) {
                at += next == '\\' ? 1 : 0;
            } else if ("{[(".indexOf(next) >= 0) {
                depth++;
            } else if (depth == 0 && ":,]".indexOf(next) >= 0) {
                return at;
            } else if ("}])".indexOf(next) >= 0) {
                depth--;
            }
            at++;
        }
        return message.length();
    }

    private static void collect(JsonNode node, boolean secret, Set<String> found) {
        if (node.isValueNode()) {
            if (secret && !node.isNull()) {
                spellings(node.asText()).filter(text -> !text.isBlank()).forEach(found::add);
            }
            return;
        }
        boolean inside = secret || node.path("kind").asText().matches("Secret(List)?");
        if (node.isArray()) {
            node.forEach(item -> collect(item, inside, found));
        }
        node.forEachEntry((key, value) -> {
            // With no space after its colon, a key swallows its value.
            if (inside && key.contains(":")) {
                found.add(key);
            }
            if (key.equals("stringData") || (inside && key.equals("data"))) {
                (value.isContainerNode() ? value.valueStream() : Stream.of(value))
                        .forEach(item -> collect(item, true, found));
            } else if (!OPEN_IN_A_SECRET.contains(key) && !key.equals("labels")) {
                collect(value, inside, found);
            }
        });
    }

    /** As written and as decoded, each also as it looks between quotes. */
    private static Stream<String> spellings(String value) {
        Stream<String> decoded = BaseEncoding.base64().canDecode(value)
                ? Stream.of(new String(BaseEncoding.base64().decode(value), UTF_8))
                : Stream.empty();
        return Stream.concat(Stream.of(value), decoded)
                .flatMap(text -> Stream.of(
                        text.strip(), new String(JsonStringEncoder.getInstance().quoteAsString(text))));
    }
}
