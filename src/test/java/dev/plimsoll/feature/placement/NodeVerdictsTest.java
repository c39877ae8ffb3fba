package dev.plimsoll.feature.placement;

import static dev.plimsoll.testing.TestPolicy.above;
import static dev.plimsoll.testing.TestPolicy.policy;
import static dev.plimsoll.testing.TestPolicy.rule;
import static dev.plimsoll.testing.TestPolicy.strategy;
import static dev.plimsoll.testing.TestReadings.names;
import static dev.plimsoll.testing.TestReadings.reading;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.Readings;
import dev.plimsoll.decide.placement.labels.LabelState;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.TestReadings;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeVerdictsTest {
    private ClusterSnapshot cluster = TestReadings.nodes("a", "b", "c");

    private int[] scores(PlacementPolicy policy) {
        return Arrays.stream(verdicts(policy).ratings(names(cluster)))
                .mapToInt(NodeVerdicts::score)
                .toArray();
    }

    @ParameterizedTest
    @CsvSource({
        "2000m,Equals,2,true",
        "2001m,GreaterThan,2,true",
        "2,GreaterThan,2,false",
        "2,LessThan,2,false",
        "1Ki,Equals,1024,true",
        "-1,LessThan,0,true",
        "9007199254740993,GreaterThan,9007199254740992,true",
        "9007199254740992,Equals,9007199254740993,false",
        "1000000000.000000001,GreaterThan,1000000000,true"
    })
    void comparesExactly(String value, String operator, long target, boolean rejected) {
        cluster = reading(cluster, "m", PodEffect.NONE, value);
        assertThat(verdicts(policy("name: p", strategy("dontschedule", rule("m", operator, target))))
                                .rejection("a")
                        != null)
                .isEqualTo(rejected);
    }

    @Test
    void theReasonNamesTheRuleAndNeverTheReading() {
        PlacementPolicy policy =
                policy("name: cool-nodes", strategy("dontschedule", above("cpu", 80), rule("disk", "LessThan", 5)));
        cluster = reading(cluster, "cpu", PodEffect.NONE, "91", "10", "10");
        cluster = reading(cluster, "disk", PodEffect.NONE, "1", "1", "9");
        assertThat(names(cluster).stream().map(verdicts(policy)::rejection))
                .containsExactly("cool-nodes: cpu > 80", "cool-nodes: disk < 5", null);
    }

    @Test
    void allOfNeedsEveryRuleAndNoRulesViolateNothing() {
        cluster = reading(cluster, "x", PodEffect.NONE, "9", "9", "9");
        cluster = reading(cluster, "z", PodEffect.NONE, "9", "0", "");
        PlacementPolicy both = policy(
                "name: p",
                "dontschedule: {logicalOperator: allOf, rules: [" + above("x", 1) + "," + above("z", 1) + "]}");
        assertThat(names(cluster).stream().map(verdicts(both)::rejection))
                .containsExactly("p: x > 1 and z > 1", null, null);
        assertThat(verdicts(policy("name: q", "dontschedule: {logicalOperator: allOf, rules: []}"))
                        .passing()
                        .cardinality())
                .isEqualTo(3);
    }

    @Test
    void anExpiredReadingIsMissingWhichOnlyDenyRejects() {
        String rules = strategy("dontschedule", above("m", 1));
        PlacementPolicy allow = policy("name: p", rules);
        PlacementPolicy deny = policy("name: q, annotations: {plimsoll.dev/missing-metric: deny}", rules);
        cluster = reading(cluster, "m", PodEffect.NONE, "9", "0");
        assertThat(Stream.of("b", "c", "unheard-of").map(verdicts(deny)::rejection))
                .containsExactly(null, "q: no fresh reading of m", "q: no fresh reading of m");
        cluster = cluster.at(cluster.now().plus(TestReadings.MAX_AGE).plusSeconds(1));
        assertThat(verdicts(allow).rejection("a")).isNull();
        assertThat(verdicts(deny).passing().cardinality()).isZero();
        TasPolicy.Status status =
                new PolicyStatus(Readings.of(cluster), LabelState.NONE, Map.of(), Map.of()).of(allow, Json.object());
        assertThat(status.compliance()).isEqualTo("Unknown");
        assertThat(status.message()).isEqualTo("no fresh reading of m for a, b, c (readings expired after 3m)");
    }

    @Test
    void scoresFollowValuesAndLeaveOutNodesWithoutOne() {
        cluster = reading(cluster, "m", PodEffect.CPU_REQUESTS, "10", "70");
        assertThat(scores(policy("name: p", strategy("scheduleonmetric", rule("m", "LessThan", 0)))))
                .containsExactly(9, 3, NodeVerdicts.UNSCORED);
        assertThat(scores(policy("name: p", strategy("scheduleonmetric", above("m", 0)))))
                .containsExactly(1, 7, NodeVerdicts.UNSCORED);
        assertThat(scores(policy("name: p", strategy("scheduleonmetric", rule("m", "Equals", 10)))))
                .containsExactly(5, 5, NodeVerdicts.UNSCORED);
    }

    @Property(seed = "2", tries = 50)
    void scoresStayInRangeAndKeepOrder(@ForAll @net.jqwik.api.constraints.Size(min = 1, max = 30) List<Long> values) {
        cluster = TestReadings.nodes(IntStream.range(0, values.size())
                .mapToObj(i -> "n%02d".formatted(i))
                .toArray(String[]::new));
        cluster = reading(
                cluster,
                "m",
                PodEffect.NONE,
                values.stream().map(String::valueOf).toArray(String[]::new));
        int[] scores = scores(policy("name: p", strategy("scheduleonmetric", above("m", 0))));
        for (int i = 0; i < scores.length; i++) {
            assertThat(scores[i]).isBetween(0, 10);
            for (int j = 0; j < scores.length; j++) {
                assertThat(values.get(i) < values.get(j) || scores[i] >= scores[j])
                        .isTrue();
            }
        }
    }

    @Test
    void aBadPartIsReportedAndCostsOnlyItself() {
        PlacementPolicy policy = policy(
                "name: p, annotations: {plimsoll.dev/hold-for: soon, plimsoll.dev/missing-metric: no-way, plimsoll.dev/taint: 'true'}",
                strategy("dontshedule", above("m", 1)) + "," + strategy("dontschedule", above("m", 5)) + ","
                        + strategy("deschedule", rule("m", "Near", 1)));
        cluster = reading(cluster, "m", PodEffect.NONE, "3", "7", "3");
        assertThat(names(cluster).stream().map(verdicts(policy)::rejection)).containsExactly(null, "p: m > 5", null);
        assertThat(policy.problems().stream().map(problem -> problem.substring(0, problem.indexOf(':'))))
                .containsExactly(
                        "plimsoll.dev/missing-metric",
                        "plimsoll.dev/hold-for",
                        "plimsoll.dev/taint",
                        "spec.strategies.deschedule.rules[0].operator",
                        "spec.strategies.dontshedule");
    }

    private NodeVerdicts verdicts(PlacementPolicy policy) {
        return new NodeVerdicts(policy, Readings.of(cluster));
    }
}
