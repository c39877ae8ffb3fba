package dev.plimsoll.feature.placement;

import static dev.plimsoll.testing.TestPolicy.above;
import static dev.plimsoll.testing.TestPolicy.strategy;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.labels.OwnedLabels;
import dev.plimsoll.model.meta.Parsed;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.TestPolicy;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyLimitsTest {
    private final LabelLoop loop = new LabelLoop("a");

    private PlacementPolicy policy(String namespace, String name, String strategies) {
        loop.elapse(1);
        return loop.policy("name: " + name + ", namespace: " + namespace, strategies);
    }

    private static String metrics(String prefix, int count) {
        return strategy(
                "dontschedule",
                IntStream.range(0, count).mapToObj(i -> above(prefix + i, 0)).toArray(String[]::new));
    }

    private static String labels(int count, int length) {
        return strategy(
                "labeling",
                above(
                        "m",
                        0,
                        IntStream.range(0, count)
                                .mapToObj(i -> "k" + i + "=" + "v".repeat(length))
                                .toArray(String[]::new)));
    }

    private String refusal(PlacementPolicy policy) {
        TasPolicy.Status status = loop.status(policy);
        assertThat(status.compliance()).isNotEqualTo("Compliant");
        assertThat(status.conditions().get(0).reason()).isEqualTo("OverLimit");
        return status.conditions().get(0).message();
    }

    private void assertAccepted(PlacementPolicy policy) {
        assertThat(loop.status(policy).conditions().get(0).message()).isEqualTo("all of it applies");
    }

    @Test
    void aPolicyAtItsLimitsAppliesAndOneBeyondIsToldWhy() {
        loop.read("m", "1");
        PlacementPolicy large = policy("one", "large", labels(200, 10) + "," + metrics("x", 99));
        PlacementPolicy labels = policy("two", "labels", labels(201, 1) + "," + strategy("deschedule", above("m", 0)));
        PlacementPolicy names = policy("two", "names", metrics("x", 101));
        PlacementPolicy rules = policy("two", "rules", metrics("x", 201));
        loop.pass();
        assertAccepted(large);
        assertThat(loop.labels("a")).hasSize(201).containsKey("labels");
        assertThat(refusal(labels))
                .isEqualTo(
                        "spec.strategies.labeling of TASPolicy two/labels is skipped: it has 201 labels, and the limit is 200");
        assertThat(refusal(names))
                .isEqualTo("TASPolicy two/names is not applied: it names 101 metrics, and the limit is 100");
        assertThat(refusal(rules)).endsWith("it has 201 rules, and the limit is 200");
        assertThat(List.of(names, rules)).allMatch(policy -> policy.metrics().isEmpty());
    }

    @Test
    void aNamespaceHasItsShareOfMetricsOldestFirst() {
        PlacementPolicy first = policy("tenant", "z", metrics("x", 100));
        PlacementPolicy second = policy("tenant", "y", metrics("y", 100));
        PlacementPolicy third = policy("tenant", "a", metrics("z", 1));
        PlacementPolicy sharing =
                policy("tenant", "b", metrics("x", 5) + "," + strategy("deschedule", above("node_cpu_percent", 0)));
        loop.pass();
        List.of(first, second, sharing).forEach(this::assertAccepted);
        assertThat(refusal(third))
                .isEqualTo(
                        "TASPolicy tenant/a is not applied: it would take the policies of namespace tenant past their limit of 200 metrics");
    }

    @Test
    void whenTheTotalRunsOutThoseThatUseMostLoseEvenIfTheyCameFirst() {
        List<PlacementPolicy> greedy = IntStream.range(0, 5)
                .mapToObj(i -> policy("t" + i, "p", metrics("t" + i + "_", 100)))
                .toList();
        PlacementPolicy modest = policy("team", "p", metrics("mine", 3));
        loop.pass();
        assertAccepted(modest);
        assertThat(refusal(greedy.get(4))).endsWith("all policies past their limit of 500 metrics");
    }

    @Test
    void allLabelsTogetherFitANodesAnnotations() {
        loop.read("m", "1");
        List<PlacementPolicy> greedy = IntStream.range(0, 30)
                .mapToObj(i -> policy("t" + i % 10, "p" + i, labels(150, 63)))
                .toList();
        policy("team", "cool", strategy("deschedule", above("m", 0)));
        loop.pass();
        assertThat(loop.labels("a")).containsKey("cool").hasSize(4 * 150 + 1);
        assertThat(loop.info("a").annotations().get(OwnedLabels.ANNOTATION)).hasSizeLessThan(64 << 10);
        assertThat(refusal(greedy.get(9))).startsWith("TASPolicy t9/p9 sets no label: it would take all policies past");
        assertThat(refusal(greedy.get(10))).contains("namespace t0 past their limit of 16384 bytes");
    }

    @Test
    void aNamespaceHasItsShareOfRules() {
        String rules = metrics("m", 1).replace("}]", "}" + ("," + above("m0", 1)).repeat(198) + "]");
        List<PlacementPolicy> many = IntStream.range(0, 21)
                .mapToObj(i -> policy("tenant", "p" + i, rules))
                .toList();
        loop.pass();
        assertAccepted(many.get(19));
        assertThat(refusal(many.get(20))).endsWith("limit of 4000 policies, rules and labels");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'..'", "a/b", "'a?b'", "\"a\\nb\"", "''"})
    void aMetricsNameStaysAName(String name) {
        PlacementPolicy policy = policy("default", "p", strategy("dontschedule", above(name, 0)));
        assertThat(policy.metrics()).isEmpty();
        assertThat(policy.problems())
                .singleElement()
                .asString()
                .startsWith("spec.strategies.dontschedule.rules[0].metricname: must be");
    }

    @Test
    void whatIsKeptAndWrittenOfAHugePolicyIsSmall() {
        String unknown = IntStream.range(0, 300)
                .mapToObj(i -> "s".repeat(900) + i + ": {rules: []}")
                .collect(Collectors.joining(","));
        ObjectNode object = TestPolicy.object(
                "name: p, annotations: {note: %1$s}, finalizers: [%1$s]".formatted("n".repeat(100_000)),
                unknown + "," + metrics("m".repeat(250), 100));
        Parsed<PlacementPolicy> stored = Placement.parse(object, loop.registry, "plimsoll-system");
        PlacementPolicy policy = stored.spec().orElseThrow();
        assertThat(stored.object().toString() + policy.problems()).hasSizeLessThan(16_000);
        assertThat(Json.tree(loop.status(policy)).toString()).hasSizeLessThan(20_000);
    }
}
