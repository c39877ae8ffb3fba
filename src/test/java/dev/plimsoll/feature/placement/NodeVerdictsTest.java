package dev.plimsoll.feature.placement;

import static dev.plimsoll.feature.placement.Scene.above;
import static dev.plimsoll.feature.placement.Scene.rule;
import static dev.plimsoll.feature.placement.Scene.strategy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.decide.placement.PlacementPolicy;
import dev.plimsoll.decide.placement.scheduling.NodeVerdicts;
import dev.plimsoll.model.PodEffect;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeVerdictsTest {
    private final Scene scene = new Scene("a", "b", "c");

    private static int[] scores(Scene scene, PlacementPolicy policy) {
        return Arrays.stream(scene.verdicts(policy).ratings(scene.names()))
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
        scene.read("m", value);
        assertThat(scene.verdicts(scene.policy("name: p", strategy("dontschedule", rule("m", operator, target))))
                                .rejection("a")
                        != null)
                .isEqualTo(rejected);
    }

    @Test
    void theReasonNamesTheRuleAndNeverTheReading() {
        PlacementPolicy policy = scene.policy(
                "name: cool-nodes", strategy("dontschedule", above("cpu", 80), rule("disk", "LessThan", 5)));
        scene.read("cpu", "91", "10", "10");
        scene.read("disk", "1", "1", "9");
        assertThat(scene.names().stream().map(scene.verdicts(policy)::rejection))
                .containsExactly("cool-nodes: cpu > 80", "cool-nodes: disk < 5", null);
    }

    @Test
    void allOfNeedsEveryRuleAndNoRulesViolateNothing() {
        scene.read("x", "9", "9", "9");
        scene.read("z", "9", "0", "");
        PlacementPolicy both = scene.policy(
                "name: p",
                "dontschedule: {logicalOperator: allOf, rules: [" + above("x", 1) + "," + above("z", 1) + "]}");
        assertThat(scene.names().stream().map(scene.verdicts(both)::rejection))
                .containsExactly("p: x > 1 and z > 1", null, null);
        assertThat(scene.verdicts(scene.policy("name: q", "dontschedule: {logicalOperator: allOf, rules: []}"))
                        .passing()
                        .cardinality())
                .isEqualTo(3);
    }

    @Test
    void anExpiredReadingIsMissingWhichOnlyDenyRejects() {
        String rules = strategy("dontschedule", above("m", 1));
        PlacementPolicy allow = scene.policy("name: p", rules);
        PlacementPolicy deny = scene.policy("name: q, annotations: {plimsoll.dev/missing-metric: deny}", rules);
        scene.read("m", "9", "0");
        assertThat(Stream.of("b", "c", "unheard-of").map(scene.verdicts(deny)::rejection))
                .containsExactly(null, "q: no fresh reading of m", "q: no fresh reading of m");
        scene.now = scene.now.plus(Scene.MAX_AGE).plusSeconds(1);
        assertThat(scene.verdicts(allow).rejection("a")).isNull();
        assertThat(scene.verdicts(deny).passing().cardinality()).isZero();
        TasPolicy.Status status = scene.status(allow);
        assertThat(status.compliance()).isEqualTo("Unknown");
        assertThat(status.message()).isEqualTo("no fresh reading of m for a, b, c (readings expired after 3m)");
    }

    @Test
    void scoresFollowValuesAndLeaveOutNodesWithoutOne() {
        scene.read("m", PodEffect.CPU_REQUESTS, "10", "70");
        assertThat(scores(scene, scene.policy("name: p", strategy("scheduleonmetric", rule("m", "LessThan", 0)))))
                .containsExactly(9, 3, NodeVerdicts.UNSCORED);
        assertThat(scores(scene, scene.policy("name: p", strategy("scheduleonmetric", above("m", 0)))))
                .containsExactly(1, 7, NodeVerdicts.UNSCORED);
        assertThat(scores(scene, scene.policy("name: p", strategy("scheduleonmetric", rule("m", "Equals", 10)))))
                .containsExactly(5, 5, NodeVerdicts.UNSCORED);
    }

    @Property(seed = "2", tries = 50)
    void scoresStayInRangeAndKeepOrder(@ForAll @net.jqwik.api.constraints.Size(min = 1, max = 30) List<Long> values) {
        Scene many = new Scene(IntStream.range(0, values.size())
                .mapToObj(i -> "n%02d".formatted(i))
                .toArray(String[]::new));
        many.read("m", values.stream().map(String::valueOf).toArray(String[]::new));
        int[] scores = scores(many, many.policy("name: p", strategy("scheduleonmetric", above("m", 0))));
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
        PlacementPolicy policy = scene.policy(
                "name: p, annotations: {plimsoll.dev/hold-for: soon, plimsoll.dev/missing-metric: no-way, plimsoll.dev/taint: 'true'}",
                strategy("dontshedule", above("m", 1)) + "," + strategy("dontschedule", above("m", 5)) + ","
                        + strategy("deschedule", rule("m", "Near", 1)));
        scene.read("m", "3", "7", "3");
        assertThat(scene.names().stream().map(scene.verdicts(policy)::rejection))
                .containsExactly(null, "p: m > 5", null);
        assertThat(policy.problems().stream().map(problem -> problem.substring(0, problem.indexOf(':'))))
                .containsExactly(
                        "plimsoll.dev/missing-metric",
                        "plimsoll.dev/hold-for",
                        "plimsoll.dev/taint",
                        "spec.strategies.deschedule.rules[0].operator",
                        "spec.strategies.dontshedule");
    }
}
