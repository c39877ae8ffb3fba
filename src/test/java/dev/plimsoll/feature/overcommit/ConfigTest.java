package dev.plimsoll.feature.overcommit;

import static dev.plimsoll.feature.overcommit.Scene.config;
import static dev.plimsoll.testing.TestNode.node;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.admission.PathProof;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.ResourceName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
    private final OvercommitMatcher matcher = new OvercommitMatcher();

    @ParameterizedTest
    @ValueSource(strings = {"NaN", "Inf", "1e30", "abc", "0.5", "-2", "10.01", "", "1,5"})
    void aBadRatioIsReportedInStatus(String ratio) {
        Config bad = config("c", "pool", 0, "resourceOvercommitRatio: {memory: '" + ratio + "'}");
        ConfigReport report = new ConfigReport(
                bad,
                Optional.empty(),
                List.of(),
                List.of(),
                StepDown.UNPLANNED,
                List.of(),
                new PathProof(PathProof.State.OFF, "WebhookOff", "", null),
                OutageProtection.Proof.IN_FORCE,
                Optional.empty());
        assertThat(report.status(Scene.START).conditions().get(0))
                .extracting("type", "status", "reason", "message")
                .containsExactly(
                        "Ready",
                        "False",
                        "InvalidSpec",
                        "spec.resourceOvercommitRatio.memory: \"" + ratio + "\" is not a decimal number from 1 to 10");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            resourceOvercommitRatio: {cpu: '3'}, dynamic: {maxRatio: {cpu: '2'}} | spec.dynamic.maxRatio.cpu: "2" is not a decimal number from 3 to 10
            dynamic: {maxRatio: {cpu: '2'}, targetLoad: {cpu: 0}}                | spec.dynamic.targetLoad.cpu: 0 is not a percentage from 1 to 100
            dynamic: {targetLoad: {memory: 70}}                                  | spec.dynamic.targetLoad.memory: has no effect without spec.dynamic.maxRatio.memory
            resourceOvercommitRatio: [2]                                         | spec.resourceOvercommitRatio: the value has the wrong type
            """)
    void aProblemNamesItsField(String spec, String problem) {
        assertThat(config("c", "pool", 0, spec).problems()).containsExactly(problem);
    }

    @Test
    void statusSaysWhenTheWebhookCannotBeReached() {
        PathProof broken = new PathProof(PathProof.State.BROKEN, "WebhookUnreachable", "no probe arrived", null);
        ConfigReport report = new ConfigReport(
                config("c", "pool", 0, ""),
                Optional.of("c"),
                List.of("n"),
                List.of(),
                StepDown.UNPLANNED,
                List.of(),
                broken,
                OutageProtection.Proof.IN_FORCE,
                Optional.empty());
        assertThat(report.status(Scene.START).conditions().get(0))
                .extracting("status", "reason", "message")
                .containsExactly(
                        "False", "WebhookUnreachable", "no node is inflated until the webhook works: no probe arrived");
    }

    @Test
    void otherResourcesAreIgnored() {
        Config config = config("c", "pool", 0, "resourceOvercommitRatio: {cpu: '2', gpu: many}");
        assertThat(config.problems()).isEmpty();
        assertThat(config.ratios()).isEqualTo(Map.of(ResourceName.CPU, "2", ResourceName.MEMORY, "1"));
    }

    @Test
    void theNewestValidConfigWinsAndANameBreaksATie() {
        matcher.rematchAll(
                List.of(
                        config("oldest", "pool", 0, ""),
                        config("b", "pool", 1, ""),
                        config("a", "pool", 1, ""),
                        config("invalid", "pool", 2, "resourceOvercommitRatio: {cpu: NaN}")),
                List.of(pooled("n2", "pool"), pooled("n1", "pool")));
        assertThat(matcher.pairs()).isEqualTo(Map.of("n1", "a", "n2", "a"));
        assertThat(matcher.selectedBy("oldest")).containsExactly("n1", "n2");

        matcher.forgetConfig("a");
        assertThat(matcher.configOf("n1")).contains("b");
    }

    @Test
    void anEmptyOrIllegalSelectorHurtsNoOther() {
        matcher.rematchAll(
                List.of(config("empty", "", 0, ""), config("illegal", "a b", 0, ""), config("good", "pool", 0, "")),
                List.of(pooled("blank", ""), NodeInfo.of(node("unlabelled").get()), pooled("n", "pool")));
        assertThat(matcher.pairs()).isEqualTo(Map.of("n", "good"));
        assertThat(matcher.selectedBy("empty")).isEmpty();
    }

    @Test
    void matchesFollowEditsAndDeletions() {
        assertThat(matcher.matchNode(pooled("n", "one"))).isEmpty();
        assertThat(matcher.matchConfig(config("c", "one", 0, ""))).containsExactly("n");
        assertThat(matcher.matchConfig(config("c", "two", 0, ""))).isEmpty();
        assertThat(matcher.configOf("n")).isEmpty();
        assertThat(matcher.matchNode(pooled("n", "two")).map(Config::name)).contains("c");
        matcher.forgetNode("n");
        assertThat(matcher.selectedBy("c")).isEmpty();
    }

    @Test
    void aPoolIsWarnedOfOnlyWhereAnAutoscalerShows() {
        List<NodeInfo> pool = List.of(pooled("n", "pool"));
        assertThat(Autoscalers.of(pool, false)).isEmpty();
        assertThat(Autoscalers.of(pool, true).map(Autoscalers.Warning::reason)).contains("ClusterAutoscaler");
    }

    private static NodeInfo pooled(String name, String pool) {
        return NodeInfo.of(node(name).label(SizeRecord.POOL, pool).get());
    }
}
