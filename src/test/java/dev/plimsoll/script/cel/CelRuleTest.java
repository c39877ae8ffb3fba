package dev.plimsoll.script.cel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.script.ScriptException;
import dev.plimsoll.script.ScriptLimits;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CelRuleTest {
    private static final ScriptLimits PATIENT = new ScriptLimits(Duration.ofMinutes(1), 64 << 20);
    private static final JsonNode RESOURCE = YamlText.parse("""
            metadata: {name: web-1, labels: {app: web}, creationTimestamp: "2024-01-02T03:04:05Z", gone: null}
            spec: {replicas: 3, share: 0.5, paused: false, ports: [{port: 80}, {port: 443}], holes: [null]}
            """, "resource");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "resource.spec.replicas > 2",
                "resource.spec.replicas / 2 == 1 && type(resource.spec.replicas) == int",
                "resource.spec.replicas > 2.5 && resource.spec.share < 1 && resource.spec.replicas == 3.0",
                "has(resource.metadata.labels) && !has(resource.status) && 'app' in resource.metadata.labels",
                "resource.metadata.labels == {'app': 'web'} && resource.metadata.labels.all(k, k == 'app')",
                "resource.spec.ports.exists_one(p, p.port == 443) && resource.spec.ports.filter(p, p.port > 1).size() == 2",
                "resource.metadata.name.matches('b-[0-9]') && resource.metadata.name.startsWith('web')",
                "timestamp(resource.metadata.creationTimestamp) + duration('1h') > timestamp('2024-01-02T04:00:00Z')",
                "resource.metadata.gone == null && resource.spec.holes[0] == null && !resource.spec.paused",
                "resource.metadata.name.contains('eb-') && !'a'.contains('ab') && ''.contains('')",
                "matches('10.0.0.1', r'^(\\d{1,3}\\.){3}\\d{1,3}$') && 'A.b'.matches(r'(?i)^([a-z0-9-]{1,63}\\.){1,10}[a-z]{1,63}$')",
                "'Ab'.matches(r'(?i)^[\\x{4e00}-\\x{9fff}a-b]+$')",
                "resource.status.ready || true"
            })
    void trueRulesAcceptAndTheirNegationsDoNot(String rule) {
        assertThat(CelRule.compile(rule).test(RESOURCE, PATIENT)).isTrue();
        assertThat(CelRule.compile("!(" + rule + ")").test(RESOURCE, PATIENT)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            resource.status.ready                  | status
            resource.spec.replicas                 | true or false
            resource.spec.replicas >               | line 1:
            object.kind == 'Pod'                   | undeclared reference to 'object'
            resource.metadata.name.upperAscii()    | upperAscii
            """)
    void faultsAreNamed(String rule, String message) {
        assertThatThrownBy(() -> CelRule.compile(rule).test(RESOURCE, PATIENT))
                .isInstanceOf(ScriptException.class)
                .hasMessageContaining(message);
    }
}
