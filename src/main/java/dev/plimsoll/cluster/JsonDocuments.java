package dev.plimsoll.cluster;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.ObjIntConsumer;
import java.util.regex.Pattern;

/** JSON objects one after another, as {@code jq} prints them. YAML cannot read those, nor JSON indented with tabs. */
final class JsonDocuments {
    private static final Pattern START = Pattern.compile("\\s*+\\{\\s*+\"");
    private static final Pattern YAML_SEPARATOR = Pattern.compile("(?m)^---");

    private JsonDocuments() {}

    static boolean isJson(String text) {
        return START.matcher(text).lookingAt() && !YAML_SEPARATOR.matcher(text).find();
    }

    /** Gives each document with its first line. */
    static void read(String text, String source, int maxNesting, int mostValues, ObjIntConsumer<JsonNode> action) {
        JsonFactory factory = JsonFactory.builder()
                .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(maxNesting)
                        .maxTokenCount(mostValues)
                        .maxStringLength(Integer.MAX_VALUE)
                        .build())
                .build();
        try (JsonParser parser = factory.createParser(text)) {
            try {
                while (parser.nextToken() != null) {
                    int line = parser.currentTokenLocation().getLineNr();
                    action.accept(Json.MAPPER.readTree(parser), line);
                }
            } catch (JsonProcessingException e) {
                String problem = parser.getParsingContext().getNestingDepth() > maxNesting
                        ? YamlDocuments.tooDeep(maxNesting)
                        : parser.currentTokenCount() > mostValues
                                ? YamlDocuments.tooMany(mostValues)
                                : "not valid JSON: " + forUsers(e.getOriginalMessage());
                throw new BadInputException(
                        source + ":" + parser.currentLocation().getLineNr() + ": " + problem);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Without the unquoted word, which may be a secret, and without Jackson's advice to programmers. */
    private static String forUsers(String message) {
        return message.replaceFirst("(?s)^Unrecognized token.*", "text must be in double quotes")
                .replaceFirst("(: enable `|\\s*\\([^(]*(\\[Source|Feature ')).*", "");
    }
}
