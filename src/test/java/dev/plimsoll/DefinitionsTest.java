package dev.plimsoll;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.manifest.Manifest;
import dev.plimsoll.manifest.Manifests;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The committed CRDs. To regenerate them: {@code ./mvnw process-classes -Dcrds.directory=kubernetes/crds}. */
class DefinitionsTest {
    private static final Path COMMITTED = Path.of("kubernetes/crds");

    @Test
    void equalThoseGeneratedFromTheJavaTypes() {
        Map<String, ObjectNode> committed = read(COMMITTED);
        Map<String, ObjectNode> generated = read(Path.of("target/crds"));
        assertThat(committed.keySet()).isNotEmpty().isEqualTo(generated.keySet());
        committed.forEach((name, definition) -> assertThat(definition).as(name).isEqualTo(generated.get(name)));
    }

    @Test
    void describeEveryFieldAndPrintColumns() {
        List<String> undescribed = new ArrayList<>();
        read(COMMITTED)
                .forEach((name, definition) -> definition.at("/spec/versions").forEach(version -> {
                    assertThat(version.path("additionalPrinterColumns").size())
                            .as(name)
                            .isGreaterThan(1);
                    collectUndescribed(name, version.at("/schema/openAPIV3Schema"), undescribed);
                }));
        assertThat(undescribed).isEmpty();
    }

    private static void collectUndescribed(String path, JsonNode schema, List<String> found) {
        schema.path("properties").forEachEntry((field, inner) -> {
            if (inner.path("description").asText().isBlank()) {
                found.add(path + "." + field);
            }
            collectUndescribed(path + "." + field, inner, found);
        });
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .forEach(key -> collectUndescribed(path, schema.get(key), found));
    }

    private static Map<String, ObjectNode> read(Path folder) {
        return Manifests.DEFAULT.read(folder, false).stream().collect(toMap(Manifest::name, Manifest::object));
    }
}
