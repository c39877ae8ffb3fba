package dev.plimsoll.runtime.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            .data.k: expected string, got &value.valueUnstructured{Value:1234} | .data.k: expected string
            a: Invalid value: "x\\": y": too long | a: Invalid value: (hidden): too long
            [a: Invalid value: {"b":["c: d"]}: immutable, e: Duplicate value: 7] | [a: Invalid value: (hidden): immutable, e: Duplicate value: (hidden)]
            a: Invalid value: core.Pod{B:(*int)(nil), C:"d"}: immutable | a: Invalid value: (hidden): immutable
            a: Unsupported value: "x": supported values: "y" | a: Unsupported value: (hidden): supported values: "y"
            cannot unmarshal number 1234 into Go struct field a | cannot unmarshal number into Go struct field a
            """)
    void theServersQuotesAreHiddenAndThePlaceIsKept(String message, String shown) {
        assertThat(Redaction.of(message, ResourceType.POD, Json.object())).isEqualTo(shown);
    }

    @Test
    void aSecretsValuesAreHiddenInAnyWordsHoweverItIsNested() {
        JsonNode set = YamlText.parse(
                "spec: {resources: [{kind: Secret, metadata: {name: login}, data: {name: aHVudGVyMg==, k: e}}]}", "f");

        assertThat(Redaction.of("login denied: hunter2 (aHVudGVyMg==) and e are weak", ResourceType.POD, set))
                .isEqualTo("login denied: (hidden) ((hidden)) and (hidden) are weak");
    }
}
