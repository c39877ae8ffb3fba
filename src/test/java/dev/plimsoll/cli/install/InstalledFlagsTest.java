package dev.plimsoll.cli.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.text.BadInputException;
import dev.plimsoll.model.text.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstalledFlagsTest {
    private static InstalledFlags flags(String line) {
        return InstalledFlags.of(Splitter.on(' ').omitEmptyStrings().splitToList(line));
    }

    @Test
    void anUpgradeKeepsWhatItDoesNotName() {
        InstalledFlags before = flags("--dry-run --period 2s --features=guard --verbose -n a");

        assertThat(before.changed(flags("--features placement --namespace=b --write-rate=5"), List.of("verbose"))
                        .comparedTo(before))
                .containsExactly(
                        "keep --dry-run",
                        "keep --period 2s",
                        "change --features=guard to --features placement",
                        "drop --verbose",
                        "change -n a to --namespace=b",
                        "add --write-rate=5");
        assertThat(before.changed(flags("--dry-run=false"), List.of())
                        .check(Json.object())
                        .settings
                        .dryRun())
                .isFalse();
    }

    @Test
    void flagsAreReadBackAsTheyWereGiven() {
        InstalledFlags given = flags("--lease-name=$(a)$$ --dry-run");
        ObjectNode container = Installation.container(Installation.manifests());
        given.addTo(container);

        assertThat(InstalledFlags.in(container)).isEqualTo(given);
    }

    @ParameterizedTest
    @CsvSource({
        "--max-hot-percent=500, --max-hot-percent",
        "--max-overcommit-ratio=0, --max-overcommit-ratio",
        "--period=1ms, --period",
        "--http-port=9, --http-port",
        "--no-such-flag, --no-such-flag",
        "stray, stray",
        "--features=placment, placment"
    })
    void whatWouldKeepAReplicaFromStartingIsRefused(String line, String named) {
        assertThatThrownBy(() -> flags(line).check(Json.object()))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(named);
    }

    @Test
    void featuresThatThePodsEnvironmentTurnsOnKeepTheirRights() {
        JsonNode container = YamlText.parse("env: [{name: PLIMSOLL_FEATURES, value: resourcesets}]", "container");

        assertThat(flags("").check(container).features.parsed().unneededRights())
                .contains("guard.yaml")
                .doesNotContain("resourcesets.yaml");
    }

    @Test
    void aFileIsLookedForInThePodAndNotHere() {
        assertThat(flags("--tls-cert=/mounted/crt --tls-key=/mounted/key --dry-run")
                        .check(Json.object())
                        .settings
                        .dryRun())
                .isTrue();
    }
}
