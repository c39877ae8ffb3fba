package dev.plimsoll.manifest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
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
                                : "not valid JSON: " + forUsers(e.getOriginalMessage()) + " (column "
                                        + parser.currentLocation().getColumnNr() + ")";
                throw new BadInputException(
                        source + ":" + parser.currentLocation().getLineNr() + ": " + problem);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In words of our own: Jackson's quote the text, which may be a secret. */
    private static String forUsers(String message) {
        if (message.startsWith("Unrecognized token") || message.startsWith("Non-standard token")) {
            return "text must be in double quotes";
        }
        if (message.startsWith("Unexpected end-of-input")) {
            return "it ends before every quote and bracket is closed";
        }
        return message.contains("escape") ? "a backslash or a control character is not escaped" : "unexpected text";
    }
}
