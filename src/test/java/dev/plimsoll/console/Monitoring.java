package dev.plimsoll.console;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.sandbox.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The files in {@code kubernetes/monitoring}, and their page of the manual. */
final class Monitoring {
    private static final Path FOLDER = Path.of("kubernetes/monitoring");

    private Monitoring() {}

    static String manual() {
        return Scratch.read(Path.of("docs/monitoring.md"));
    }

    /** From the first column of the manual's tables. */
    static List<String> documentedMetrics() {
        return Pattern.compile("(?m)^\\| `(plimsoll_\\w+)`")
                .matcher(manual())
                .results()
                .map(row -> row.group(1))
                .toList();
    }

    static JsonNode rules() {
        return Manifests.DEFAULT
                .read(FOLDER.resolve("alerts.yaml"), false)
                .get(0)
                .object()
                .path("spec");
    }

    static List<String> dashboardQueries() throws IOException {
        return Json.MAPPER.readTree(FOLDER.resolve("plimsoll.json").toFile()).findValuesAsText("expr");
    }

    /** A timer's several series count as one metric. */
    static Set<String> metricsIn(String text) {
        return Pattern.compile("plimsoll_\\w+")
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .map(name -> name.replaceFirst("_seconds_(count|sum|max)$", "_seconds"))
                .collect(Collectors.toSet());
    }
}
