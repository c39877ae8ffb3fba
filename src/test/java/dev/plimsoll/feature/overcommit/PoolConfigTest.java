package dev.plimsoll.feature.overcommit;

import static dev.plimsoll.testing.TestNode.node;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.plimsoll.admission.Reachability;
import dev.plimsoll.decide.overcommit.OvercommitConfig;
import dev.plimsoll.decide.overcommit.OvercommitState;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.feature.overcommit.outage.OutageProtection;
import dev.plimsoll.manifest.Manifests;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.meta.Condition;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoolConfigTest {
    private static final Reachability OFF = new Reachability(Reachability.State.OFF, "WebhookOff", "", null);

    private final OvercommitMatcher matcher = new OvercommitMatcher();

    @ParameterizedTest
    @ValueSource(strings = {"NaN", "Inf", "1e30", "abc", "0.5", "-2", "10.01", "", "1,5"})
    void aBadRatioIsReportedInStatus(String ratio) {
        PoolConfig bad = config("c", "pool", 0, "resourceOvercommitRatio: {memory: '" + ratio + "'}");

        assertThat(condition("Ready", bad, OFF, false))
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
        assertThat(config("c", "pool", 0, spec).parsed().problem()).isEqualTo(problem);
    }

    @Test
    void statusSaysWhenTheWebhookCannotBeReached() {
        Reachability broken =
                new Reachability(Reachability.State.BROKEN, "WebhookUnreachable", "no probe arrived", null);

        assertThat(condition("Ready", config("c", "pool", 0, ""), broken, false))
                .extracting("status", "reason", "message")
                .containsExactly(
                        "False", "WebhookUnreachable", "no node is inflated until the webhook works: no probe arrived");
    }

    @Test
    void otherResourcesAreIgnored() {
        OvercommitConfig config = config("c", "pool", 0, "resourceOvercommitRatio: {cpu: '2', gpu: many}")
                .parsed()
                .spec()
                .orElseThrow();

        assertThat(config.ratios()).isEqualTo(Map.of(ResourceName.CPU, "2", ResourceName.MEMORY, "1"));
    }

    @Test
    void theNewestValidConfigWinsAndANameBreaksATie() {
        match(
                List.of(
                        config("oldest", "pool", 0, ""),
                        config("b", "pool", 1, ""),
                        config("a", "pool", 1, ""),
                        config("invalid", "pool", 2, "resourceOvercommitRatio: {cpu: NaN}")),
                List.of(pooled("n2", "pool"), pooled("n1", "pool")));
        assertThat(List.of("n1", "n2")).map(matcher::configOf).containsOnly(Optional.of("a"));
        assertThat(matcher.selectedBy("oldest")).containsExactly("n1", "n2");

        matcher.forgetConfig("a");
        assertThat(matcher.configOf("n1")).contains("b");
    }

    @Test
    void anEmptyOrIllegalSelectorHurtsNoOther() {
        match(
                List.of(config("empty", "", 0, ""), config("illegal", "a b", 0, ""), config("good", "pool", 0, "")),
                List.of(pooled("blank", ""), NodeInfo.of(node("unlabelled").get()), pooled("n", "pool")));
        assertThat(matcher.winners()).containsOnlyKeys("pool");
        assertThat(matcher.configOf("blank")).isEmpty();
        assertThat(matcher.selectedBy("empty")).isEmpty();
    }

    @Test
    void matchesFollowEditsAndDeletions() {
        match(List.of(config("c", "one", 0, "")), List.of(pooled("n", "one")));
        assertThat(matcher.selectedBy("c")).containsExactly("n");

        matcher.matchConfig(config("c", "two", 0, ""));
        assertThat(matcher.configOf("n")).isEmpty();

        matcher.matchNode(pooled("n", "two"));
        assertThat(matcher.configOf("n")).contains("c");

        matcher.forgetNode("n");
        assertThat(matcher.selectedBy("c")).isEmpty();
    }

    @Test
    void aPoolIsWarnedOfOnlyWhereAnAutoscalerShows() {
        PoolConfig config = config("c", "pool", 0, "");

        assertThat(condition("Autoscaled", config, OFF, false).reason()).isEqualTo("NoAutoscalerSeen");
        assertThat(condition("Autoscaled", config, OFF, true).reason()).isEqualTo("ClusterAutoscaler");
    }

    private void match(List<PoolConfig> configs, List<NodeInfo> nodes) {
        configs.forEach(matcher::matchConfig);
        nodes.forEach(matcher::matchNode);
    }

    private static PoolConfig config(String name, String pool, int createdSecond, String spec) {
        ObjectNode object =
                Manifests.parse(Pools.yaml(name, pool, spec), name).get(0).object();
        object.withObjectProperty("metadata")
                .put("creationTimestamp", Instant.ofEpochSecond(createdSecond).toString());
        return PoolConfig.of(object, BigDecimal.TEN);
    }

    private static Condition condition(
            String type, PoolConfig config, Reachability path, boolean clusterAutoscalerRuns) {
        ConfigReport report = new ConfigReport(
                config,
                Optional.of("c"),
                List.of(pooled("n", "pool")),
                OvercommitState.EMPTY,
                path,
                OutageProtection.Proof.IN_FORCE,
                clusterAutoscalerRuns);
        return Iterables.find(
                report.status(Instant.EPOCH).conditions(),
                condition -> condition.type().equals(type));
    }

    private static NodeInfo pooled(String name, String pool) {
        return NodeInfo.of(node(name).label(SizeRecord.POOL, pool).get());
    }
}
