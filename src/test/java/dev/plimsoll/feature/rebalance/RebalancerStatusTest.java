package dev.plimsoll.feature.rebalance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.decide.placement.TasPolicyId;
import dev.plimsoll.decide.relief.ReliefReport;
import dev.plimsoll.decide.relief.ReliefRules;
import dev.plimsoll.decide.relief.Threshold;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.meta.Condition;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.text.Json;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RebalancerStatusTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");
    private static final TasPolicyId POLICY = new TasPolicyId("default", "cool");

    private static Parsed<RebalancerSpec> rebalancer(String spec) {
        return RebalancerSpec.parse(YamlText.parse(
                "{metadata: {name: r}, spec: {policy: {namespace: default, name: cool}, " + spec + "}}", "spec"));
    }

    private static List<Condition> withAHotNode(Set<TasPolicyId> withPods) {
        ReliefReport report = new ReliefReport(Optional.empty(), Optional.empty(), Optional.empty(), 1, List.of());
        return RebalancerStatus.of(Json.object(), report, EvictionHistory.EMPTY, Optional.of(POLICY), withPods, NOW)
                .conditions();
    }

    @Test
    void itSaysWhenThePolicyCoversNoPod() {
        assertThat(withAHotNode(Set.of()))
                .allMatch(each -> each.message().contains("covers no pod"))
                .extracting(Condition::type, Condition::status, Condition::reason)
                .containsExactly(
                        tuple("Ready", "True", "Watching"),
                        tuple("Active", "False", "NoPods"),
                        tuple("CoversPods", "False", "NoPods"));
        assertThat(withAHotNode(Set.of(POLICY))).allMatch(each -> each.status().equals("True"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            hotFor: soon       | InvalidSpec | spec.hotFor
            hotFor: -1m        | InvalidSpec | spec.hotFor
            maxPerMinute: -1   | InvalidSpec | spec.maxPerMinute
            maxPerMinute: many | InvalidSpec | spec.maxPerMinute
            hotFor: 1m         | NoPolicy    | default/cool
            """)
    void aFaultNamesItsCauseAndMakesNoNodeHot(String spec, String reason, String cause) {
        ReliefRules rules = RebalancerSpec.rules(rebalancer(spec), id -> Optional.empty(), pod -> Optional.empty(), 50);
        assertThat(rules.threshold()).isEqualTo(Threshold.NONE);
        assertThat(rules.fault().orElseThrow().reason().word()).isEqualTo(reason);
        assertThat(rules.fault().orElseThrow().message()).contains(cause);
    }
}
