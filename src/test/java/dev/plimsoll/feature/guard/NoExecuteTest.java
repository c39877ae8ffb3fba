package dev.plimsoll.feature.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.text.Json;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Taint;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NoExecuteTest {
    private static final Instant ADDED = Instant.parse("2030-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            []                                                        | -9 | 0     | true
            [{key: k, value: v}]                                      | -9 | 99999 | false
            [{operator: Exists}]                                      | -9 | 99999 | false
            [{key: k, value: other}]                                  | -9 | 0     | true
            [{key: k, operator: Exists, effect: NoSchedule}]          | -9 | 0     | true
            [{key: k, operator: Exists, tolerationSeconds: 60}]       | -9 | 59    | false
            [{key: k, operator: Exists, tolerationSeconds: 60}]       | -9 | 60    | true
            [{key: k, operator: Exists, tolerationSeconds: 60}]       | 30 | 89    | false
            [{operator: Exists}, {key: k, value: v, tolerationSeconds: 0}] | -9 | 60 | false
            [{operator: Exists, tolerationSeconds: 9223372036854775807}]   | -9 | 60 | false
            """)
    void aPodGoesOnceItHasOutstayedItsToleration(String tolerations, int boundAt, int now, boolean expelled) {
        PodSpec spec = Json.bind(YamlText.parse("tolerations: " + tolerations, "the test"), PodSpec.class, "spec");
        NoExecute taint = new NoExecute(new Taint("NoExecute", "k", null, "v"), ADDED);
        assertThat(taint.expels(spec.getTolerations(), ADDED.plusSeconds(boundAt), ADDED.plusSeconds(now)))
                .isEqualTo(expelled);
    }
}
