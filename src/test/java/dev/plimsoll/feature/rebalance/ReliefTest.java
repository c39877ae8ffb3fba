package dev.plimsoll.feature.rebalance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import com.google.common.collect.Iterables;
import dev.plimsoll.api.Operator;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.meta.Condition;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ReliefTest {
    private final Scene scene = new Scene();

    @BeforeEach
    void onePodOfOneCpuIsEnough() {
        scene.load.put("hot", 88.0);
    }

    @Test
    void readingsMustShowTheNodeHotForTheWholeTime() {
        scene.pod("web-1", "1");
        assertThat(scene.passes(2)).isEmpty();
        assertThat(scene.reason("web-1")).isEqualTo(EvictionReason.NOT_HOT_LONG_ENOUGH);
        scene.load.put("hot", 80.0);
        assertThat(scene.passes(1)).isEmpty();
        scene.load.put("hot", 81.0);
        assertThat(scene.passes(2)).isEmpty();
        assertThat(scene.passes(1)).containsExactly("web-1");
    }

    @Test
    void twoHotReadingsEitherSideOfAPauseAreNoUnbrokenRun() {
        scene.pod("web-1", "1").passes(1);
        scene.now = scene.now.plusSeconds(3600);
        assertThat(scene.passes(2)).isEmpty();
        assertThat(scene.passes(1)).containsExactly("web-1");
    }

    static Stream<Arguments> stops() {
        return Stream.of(
                stop(EvictionReason.NOT_HOT_LONG_ENOUGH, scene -> {
                    scene.frozen = true;
                    scene.spec = "hotFor: 0s";
                }),
                stop(EvictionReason.UNDATED_READING, scene -> scene.dated = false),
                stop(EvictionReason.SOURCE_FAILING, scene -> scene.problem = "connection refused"),
                stop(EvictionReason.NO_READING, scene -> scene.load.remove("hot")),
                stop(EvictionReason.MOST_NODES_HOT, scene -> scene.load.put("a", 90.0)),
                stop(EvictionReason.BRAKE_ON, scene -> scene.braked = true),
                stop(EvictionReason.WOULD_RETURN, scene -> scene.extender = false),
                stop(EvictionReason.RATE_LIMITED, scene -> scene.spec = "hotFor: 1m, maxPerMinute: 0"),
                stop(EvictionReason.NO_ROOM, scene -> scene.load.putAll(Map.of("a", 71.0, "b", 75.0))),
                stop(
                        EvictionReason.WORKLOAD_MOVING,
                        scene -> scene.pod("web-2", "1", "spec: {nodeName: null}, status: null")));
    }

    private static Arguments stop(EvictionReason reason, Consumer<Scene> change) {
        return argumentSet(reason.word(), reason, change);
    }

    @ParameterizedTest
    @MethodSource
    void stops(EvictionReason reason, Consumer<Scene> change) {
        change.accept(scene.pod("web-1", "1"));
        assertThat(scene.passes(5)).isEmpty();
        assertThat(scene.reason("web-1")).isEqualTo(reason);
    }

    @Test
    void aReadingThatFreezesAfterTheWaitEvictsNothingThoughItHasNotExpired() {
        scene.pod("web-1", "1").denied.add("web-1");
        scene.passes(4);
        scene.frozen = true;
        scene.passes(3);
        scene.denied.clear();
        assertThat(scene.passes(1)).isEmpty();
        assertThat(scene.reason("web-1")).isEqualTo(EvictionReason.READING_FROZEN);
    }

    @Test
    void afterTheBrakeANewReadingIsNeeded() {
        scene.pod("web-1", "1").braked = true;
        scene.passes(4);
        scene.braked = false;
        scene.frozen = true;
        assertThat(scene.passes(1)).isEmpty();
        scene.frozen = false;
        assertThat(scene.passes(1)).containsExactly("web-1");
    }

    @Test
    void theLowestPriorityGoesFirstThenTheLargestAndNoMoreThanAreNeeded() {
        scene.load.put("hot", 95.0);
        scene.pod("vip-1", "3", "spec: {priority: 10}").pod("low-1", "500m", "spec: {priority: -1}");
        scene.pod("small-1", "200m").pod("large-1", "1").pod("medium-1", "700m");
        assertThat(scene.passes(3)).containsExactly("low-1", "large-1");
    }

    @Test
    void aHigherPriorityIsNotEvictedWhileALowerOneWaitsItsTurn() {
        scene.load.put("hot", 95.0);
        scene.pod("vip-1", "2", "spec: {priority: 10}").pod("low-1", "1").pod("low-2", "200m");
        assertThat(scene.passes(3)).containsExactly("low-1");
        scene.pods.remove("low-1");
        assertThat(scene.passes(3)).isEmpty();
        assertThat(scene.reason("vip-1")).isEqualTo(EvictionReason.LOWER_PRIORITY_FIRST);
        scene.replace("low-1", "low-3", "a");
        assertThat(scene.passes(1)).containsExactly("low-2", "vip-1");
    }

    @Test
    void measuredUseCountsRatherThanRequests() {
        scene.pod("modest-1", "1").pod("hog-1", "100m").uses.put("hog-1", new Size(4000, 0));
        assertThat(scene.passes(3)).containsExactly("hog-1");
    }

    @Test
    void aDeniedPodIsPassedOverForTheNext() {
        scene.pod("web-1", "2").pod("web-2", "2").denied.add("web-1");
        assertThat(scene.passes(3)).containsExactly("web-2");
    }

    @Test
    void whereSharesAreUnknownOnePodGoesForEachReadingTakenAfterTheLastHasGone() {
        scene.effect = PodEffect.NONE;
        scene.pod("api-1", "1").pod("web-1", "1");
        assertThat(scene.passes(6)).containsExactly("api-1");
        assertThat(scene.reason("web-1")).isEqualTo(EvictionReason.AWAITING_READING);
        scene.pods.remove("api-1");
        assertThat(scene.passes(1)).isEmpty();
        assertThat(scene.passes(1)).containsExactly("web-1");
    }

    @Test
    void aRuleForTooLittleCountsSharesThatLowerTheMetric() {
        scene.operator = Operator.LESS_THAN;
        scene.effect = PodEffect.each(-4);
        scene.load.putAll(Map.of("hot", 73.0, "a", 85.0, "b", 85.0));
        scene.pod("a-1", "1").pod("b-1", "1").pod("c-1", "1");
        assertThat(scene.passes(3)).containsExactly("a-1", "b-1");
    }

    @Test
    void roomIsPromisedOnlyOnce() {
        scene.load.putAll(Map.of("hot", 95.0, "a", 65.0, "b", 79.0));
        assertThat(scene.pod("api-1", "1").pod("web-1", "1").passes(3)).isEmpty();
        scene.load.put("b", 65.0);
        assertThat(scene.passes(1)).containsExactly("api-1", "web-1");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            metadata: {ownerReferences: null}     | no controller would replace it
            metadata: {labels: {other: x}}        | the policy does not cover it
            spec: {restartPolicy: Never}          | runs to completion
            spec: {nodeSelector: {only: here}}    | fits no other node
            spec: {priority: 10}                  | dry run of its eviction was denied
            """)
    void neighboursStayWhenThePodThatCausesTheHeatCannotMove(String patch, String why) {
        scene.load.put("hot", 99.0);
        scene.pod("leak-1", "100m", patch).pod("web-1", "500m").pod("api-1", "500m");
        scene.uses.put("leak-1", new Size(6000, 0));
        scene.denied.add("leak-1");

        assertThat(scene.passes(5)).isEmpty();
        assertThat(scene.reason("web-1")).isEqualTo(EvictionReason.CANNOT_COOL);
        assertThat(scene.verdict("web-1").message()).contains("default/leak-1");
        assertThat(scene.status().nodes().get(0).cause()).contains("default/leak-1", why);
    }

    @Test
    void aPodsVerdictDoesNotNameAPodOfAnotherNamespace() {
        scene.pod("leak-1", "6", "metadata: {namespace: theirs, ownerReferences: null}");
        scene.pod("web-1", "100m").passes(3);
        assertThat(scene.verdict("web-1")).isEqualTo(EvictionVerdict.of(EvictionReason.CANNOT_COOL));
        assertThat(scene.status().nodes().get(0).cause()).contains("theirs/leak-1");
    }

    @Test
    void aBusyGuardedPodIsCountedOnUnlessItIsMostOfTheExcess() {
        scene.pod("worker-1", "3").pod("web-1", "1").denied.add("worker-1");
        scene.guarded.add("worker-1");
        scene.load.put("hot", 105.0);
        assertThat(scene.passes(3)).isEmpty();
        scene.load.put("hot", 95.0);
        assertThat(scene.passes(1)).containsExactly("web-1");
    }

    @Test
    void aPodThatUsesNothingIsNotEvicted() {
        scene.pod("idle-1", "1", "spec: {priority: -1}").pod("web-1", "1").uses.put("idle-1", Size.ZERO);
        assertThat(scene.passes(3)).containsExactly("web-1");
    }

    @Test
    void statusSaysWhenThePolicyCoversNoPod() {
        scene.pod("other-1", "1", "metadata: {labels: {other: x}}").passes(1);
        assertThat(scene.status().conditions())
                .extracting(Condition::type, Condition::status, Condition::reason)
                .containsExactly(
                        tuple("Ready", "True", "Watching"),
                        tuple("Active", "False", "NoPods"),
                        tuple("CoversPods", "False", "NoPods"));
        assertThat(scene.status().conditions()).allMatch(each -> each.message().contains("covers no pod"));
        scene.pod("web-1", "1").passes(1);
        assertThat(scene.status().conditions()).allMatch(each -> each.status().equals("True"));
    }

    @Test
    void statusGroupsThePodsThatStayAndIgnoresTheReading() {
        scene.pod("a-1", "1", "metadata: {ownerReferences: null}").pod("b-1", "1", "metadata: {ownerReferences: null}");
        scene.pod("other-1", "1", "metadata: {labels: {other: x}}").passes(3);
        List<Rebalancer.HotNode> before = scene.status().nodes();
        assertThat(before)
                .containsExactly(new Rebalancer.HotNode(
                        "hot",
                        "default/other-1 adds most to the load that cannot move: the policy does not cover it",
                        List.of(new Rebalancer.Staying(
                                "NoOwner",
                                "no controller would replace it",
                                2,
                                List.of("default/a-1", "default/b-1")))));
        scene.load.put("hot", 99.0);
        scene.passes(1);
        assertThat(scene.status().nodes()).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "hotFor: soon | spec.hotFor",
                "hotFor: -1m | spec.hotFor",
                "maxPerMinute: -1 | spec.maxPerMinute",
                "maxPerMinute: many | spec.maxPerMinute"
            })
    void aBadSpecNamesItsField(String spec, String field) {
        scene.spec = spec;
        assertThat(scene.pod("web-1", "1").passes(6)).isEmpty();
        assertThat(scene.status().conditions().get(0)).satisfies(ready -> {
            assertThat(ready.reason()).isEqualTo("InvalidSpec");
            assertThat(ready.message()).contains(field);
        });
    }

    @Property(tries = 60, seed = "5")
    void neverMoreThanNeededOrAllowed(
            @ForAll @net.jqwik.api.constraints.Size(min = 1, max = 12)
                    List<@IntRange(min = 1, max = 20) Integer> shares,
            @ForAll @IntRange(min = 81, max = 130) int load,
            @ForAll @IntRange(min = 1, max = 6) int perMinute) {
        Scene random = new Scene();
        random.spec = "hotFor: 1m, maxPerMinute: " + perMinute;
        random.load.put("hot", (double) load);
        for (int i = 0; i < shares.size(); i++) {
            random.pod(String.valueOf(i), shares.get(i) * 100 + "m");
        }
        List<Integer> gone = random.passes(4).stream()
                .map(name -> shares.get(Integer.parseInt(name)))
                .toList();
        int relief = gone.stream().mapToInt(Integer::intValue).sum();
        if (load - shares.stream().mapToInt(Integer::intValue).sum() > 80) {
            assertThat(gone).isEmpty();
            return;
        }
        assertThat(gone).hasSizeBetween(1, perMinute);
        assertThat(load - relief + Iterables.getLast(gone)).isGreaterThan(80);
        if (gone.size() < Math.min(perMinute, shares.size())) {
            assertThat(load - relief).isLessThanOrEqualTo(80);
        }
    }
}
