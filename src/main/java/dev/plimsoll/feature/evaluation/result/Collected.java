package dev.plimsoll.feature.evaluation.result;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.plimsoll.model.text.Json;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;

/** The encodings of {@code collectResources}. */
public final class Collected {
    private Collected() {}

    /** Keys are sorted, so that an object has one text whichever way it came through a script. */
    public static String line(JsonNode object) {
        try {
            return Json.MAPPER
                            .writer()
                            .with(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
                            .writeValueAsString(object) + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Old readers cut at any three hyphens and new ones parse YAML, so only the separators may have three. */
    public static String stream(List<String> lines) {
        return lines.stream().map(line -> line.replace("---", "--\\u002d")).collect(joining("---\n"));
    }

    public static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }
}
