package dev.plimsoll.decide.relief;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import com.google.common.collect.Iterables;
import dev.plimsoll.api.Operator;
import dev.plimsoll.api.Rebalancer;
import dev.plimsoll.decide.Evict;
import dev.plimsoll.decide.eviction.EvictionReason;
import dev.plimsoll.decide.eviction.EvictionVerdict;
import dev.plimsoll.model.PodEffect;
import dev.plimsoll.model.SharedMap;
import dev.plimsoll.model.Size;
import java.time.Duration;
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
    private final ReliefLoop loop = new ReliefLoop();

    @BeforeEach
    void onePodOfOneCpuIsEnough() {
        loop.load.put("hot", 88.0);
    }

    @Test
    void readingsMustShowTheNodeHotForTheWholeTime() {
        loop.pod("web-1", "1");
        assertThat(loop.passes(2)).isEmpty();
        assertThat(loop.reason("web-1")).isEqualTo(EvictionReason.NOT_HOT_LONG_ENOUGH);
        loop.load.put("hot", 80.0);
        assertThat(loop.passes(1)).isEmpty();
        loop.load.put("hot", 81.0);
        assertThat(loop.passes(2)).isEmpty();
        assertThat(loop.passes(1)).containsExactly("web-1");
    }

    @Test
    void twoHotReadingsEitherSideOfAPauseAreNoUnbrokenRun() {
        loop.pod("web-1", "1").passes(1);
        loop.skip(Duration.ofHours(1));
        assertThat(loop.passes(2)).isEmpty();
        assertThat(loop.passes(1)).containsExactly("web-1");
    }

    static Stream<Arguments> stops() {
        return Stream.of(
                stop(EvictionReason.NOT_HOT_LONG_ENOUGH, loop -> {
                    loop.frozen = true;
                    loop.hotFor = Duration.ZERO;
                }),
                stop(EvictionReason.UNDATED_READING, loop -> loop.dated = false),
                stop(EvictionReason.SOURCE_FAILING, loop -> loop.problem = "connection refused"),
                stop(EvictionReason.NO_READING, loop -> loop.load.remove("hot")),
                stop(EvictionReason.MOST_NODES_HOT, loop -> loop.load.put("a", 90.0)),
                stop(EvictionReason.BRAKE_ON, loop -> loop.braked = true),
                stop(EvictionReason.WOULD_RETURN, loop -> loop.extender = false),
                stop(EvictionReason.RATE_LIMITED, loop -> loop.maxPerMinute = 0),
                stop(EvictionReason.NO_ROOM, loop -> loop.load.putAll(Map.of("a", 71.0, "b", 75.0))),
                stop(
                        EvictionReason.WORKLOAD_MOVING,
                        loop -> loop.pod("web-2", "1", "spec: {nodeName: null}, status: null")));
    }

    private static Arguments stop(EvictionReason reason, Consumer<ReliefLoop> change) {
        return argumentSet(reason.word(), reason, change);
    }

    @ParameterizedTest
    @MethodSource
    void stops(EvictionReason reason, Consumer<ReliefLoop> change) {
        change.accept(loop.pod("web-1", "1"));
        assertThat(loop.passes(5)).isEmpty();
        assertThat(loop.reason("web-1")).isEqualTo(reason);
    }

    @Test
    void aReadingThatFreezesAfterTheWaitEvictsNothingThoughItHasNotExpired() {
        loop.pod("web-1", "1").denied.add("web-1");
        loop.passes(4);
        loop.frozen = true;
        loop.passes(3);
        loop.denied.clear();
        assertThat(loop.passes(1)).isEmpty();
        assertThat(loop.reason("web-1")).isEqualTo(EvictionReason.READING_FROZEN);
    }

    @Test
    void afterTheBrakeANewReadingIsNeeded() {
        loop.pod("web-1", "1").braked = true;
        loop.passes(4);
        loop.braked = false;
        loop.frozen = true;
        assertThat(loop.passes(1)).isEmpty();
        loop.frozen = false;
        assertThat(loop.passes(1)).containsExactly("web-1");
    }

    @Test
    void theLowestPriorityGoesFirstThenTheLargestAndNoMoreThanAreNeeded() {
        loop.load.put("hot", 95.0);
        loop.pod("vip-1", "3", "spec: {priority: 10}").pod("low-1", "500m", "spec: {priority: -1}");
        loop.pod("small-1", "200m").pod("large-1", "1").pod("medium-1", "700m");
        assertThat(loop.passes(3)).containsExactly("low-1", "large-1");
    }

    @Test
    void aHigherPriorityIsNotEvictedWhileALowerOneWaitsItsTurn() {
        loop.load.put("hot", 95.0);
        loop.pod("vip-1", "2", "spec: {priority: 10}").pod("low-1", "1").pod("low-2", "200m");
        assertThat(loop.passes(3)).containsExactly("low-1");
        loop.delete("low-1");
        assertThat(loop.passes(3)).isEmpty();
        assertThat(loop.reason("vip-1")).isEqualTo(EvictionReason.LOWER_PRIORITY_FIRST);
        loop.replace("low-1", "low-3", "a");
        assertThat(loop.passes(1)).containsExactly("low-2", "vip-1");
    }

    @Test
    void measuredUseCountsRatherThanRequests() {
        loop.pod("modest-1", "1").pod("hog-1", "100m").uses("hog-1", new Size(4000, 0));
        assertThat(loop.passes(3)).containsExactly("hog-1");
    }

    @Test
    void aDeniedPodIsPassedOverForTheNext() {
        loop.pod("web-1", "2").pod("web-2", "2").denied.add("web-1");
        assertThat(loop.passes(3)).containsExactly("web-2");
    }

    @Test
    void whereSharesAreUnknownOnePodGoesForEachReadingTakenAfterTheLastHasGone() {
        loop.effect = PodEffect.NONE;
        loop.pod("api-1", "1").pod("web-1", "1");
        assertThat(loop.passes(6)).containsExactly("api-1");
        assertThat(loop.reason("web-1")).isEqualTo(EvictionReason.AWAITING_READING);
        loop.delete("api-1");
        assertThat(loop.passes(1)).isEmpty();
        assertThat(loop.passes(1)).containsExactly("web-1");
    }

    @Test
    void aRuleForTooLittleCountsSharesThatLowerTheMetric() {
        loop.operator = Operator.LESS_THAN;
        loop.effect = PodEffect.each(-4);
        loop.load.putAll(Map.of("hot", 73.0, "a", 85.0, "b", 85.0));
        loop.pod("a-1", "1").pod("b-1", "1").pod("c-1", "1");
        assertThat(loop.passes(3)).containsExactly("a-1", "b-1");
    }

    @Test
    void roomIsPromisedOnlyOnce() {
        loop.load.putAll(Map.of("hot", 95.0, "a", 65.0, "b", 79.0));
        assertThat(loop.pod("api-1", "1").pod("web-1", "1").passes(3)).isEmpty();
        loop.load.put("b", 65.0);
        assertThat(loop.passes(1)).containsExactly("api-1", "web-1");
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
        loop.load.put("hot", 99.0);
        loop.pod("leak-1", "100m", patch).pod("web-1", "500m").pod("api-1", "500m");
        loop.uses("leak-1", new Size(6000, 0));
        loop.denied.add("leak-1");

        assertThat(loop.passes(5)).isEmpty();
        assertThat(loop.reason("web-1")).isEqualTo(EvictionReason.CANNOT_COOL);
        assertThat(loop.verdict("web-1").message()).contains("default/leak-1");
        assertThat(loop.report().nodes().get(0).cause()).contains("default/leak-1", why);
        assertThat(loop.decide().reasons()).singleElement().satisfies(reason -> {
            assertThat(reason.code()).isEqualTo("StaysHot");
            assertThat(reason.message()).contains("default/leak-1");
        });
    }

    @Test
    void aPodsVerdictDoesNotNameAPodOfAnotherNamespace() {
        loop.pod("leak-1", "6", "metadata: {namespace: theirs, ownerReferences: null}");
        loop.pod("web-1", "100m").passes(3);
        assertThat(loop.verdict("web-1")).isEqualTo(EvictionVerdict.of(EvictionReason.CANNOT_COOL));
        assertThat(loop.report().nodes().get(0).cause()).contains("theirs/leak-1");
    }

    @Test
    void aBusyGuardedPodIsCountedOnUnlessItIsMostOfTheExcess() {
        loop.pod("worker-1", "3").pod("web-1", "1").denied.add("worker-1");
        loop.guarded.add("worker-1");
        loop.load.put("hot", 105.0);
        assertThat(loop.passes(3)).isEmpty();
        loop.load.put("hot", 95.0);
        assertThat(loop.passes(1)).containsExactly("web-1");
    }

    @Test
    void aPodThatUsesNothingIsNotEvicted() {
        loop.pod("idle-1", "1", "spec: {priority: -1}").pod("web-1", "1").uses("idle-1", Size.ZERO);
        assertThat(loop.passes(3)).containsExactly("web-1");
    }

    @Test
    void theFirstEvictionFromANodeCountsOnAllThatThePlanNeeds() {
        loop.load.put("hot", 95.0);
        loop.pod("api-1", "1").pod("web-1", "1").pod("spare-1", "100m").planOnly = true;
        loop.passes(3);
        assertThat(loop.decide().actions(Evict.class))
                .extracting(Evict::pod, Evict::countsOn)
                .containsExactly(
                        tuple(loop.pod("api-1"), List.of(loop.pod("api-1"), loop.pod("web-1"))),
                        tuple(loop.pod("web-1"), List.of()));
    }

    @Test
    void nothingIsEvictedUntilUsageHasBeenAskedFor() {
        loop.pod("web-1", "1").cluster = loop.cluster.withPodReadings(SharedMap.empty());
        assertThat(loop.passes(5)).isEmpty();
        assertThat(loop.relief().podsToMeasure()).containsExactly(loop.pod("web-1"));
        assertThat(loop.uses("web-1", null).passes(1)).containsExactly("web-1");
    }

    @Test
    void statusGroupsThePodsThatStayAndIgnoresTheReading() {
        loop.pod("a-1", "1", "metadata: {ownerReferences: null}").pod("b-1", "1", "metadata: {ownerReferences: null}");
        loop.pod("other-1", "1", "metadata: {labels: {other: x}}").passes(3);
        List<Rebalancer.HotNode> before = loop.report().nodes();
        assertThat(before)
                .containsExactly(new Rebalancer.HotNode(
                        "hot",
                        "default/other-1 adds most to the load that cannot move: the policy does not cover it",
                        List.of(new Rebalancer.Staying(
                                "NoOwner",
                                "no controller would replace it",
                                2,
                                List.of("default/a-1", "default/b-1")))));
        loop.load.put("hot", 99.0);
        loop.passes(1);
        assertThat(loop.report().nodes()).isEqualTo(before);
    }

    @Property(tries = 60, seed = "5")
    void neverMoreThanNeededOrAllowed(
            @ForAll @net.jqwik.api.constraints.Size(min = 1, max = 12)
                    List<@IntRange(min = 1, max = 20) Integer> shares,
            @ForAll @IntRange(min = 81, max = 130) int load,
            @ForAll @IntRange(min = 1, max = 6) int perMinute) {
        ReliefLoop random = new ReliefLoop();
        random.maxPerMinute = perMinute;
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
