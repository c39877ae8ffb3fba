package dev.plimsoll.feature.rebalance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.plimsoll.api.Move;
import dev.plimsoll.api.WorkloadBackoff;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.text.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What follows an eviction. */
class MovesTest {
    private final Scene scene = new Scene();

    @BeforeEach
    void onePodOfOneCpuIsEnough() {
        scene.load.put("hot", 88.0);
    }

    @Test
    void aWorkloadWaitsForItsReplacementAlsoAcrossARestart() {
        scene.pod("web-1", "500m").pod("web-2", "500m");
        assertThat(scene.passes(3)).containsExactly("web-1");
        scene.restart();
        scene.pods.remove("web-1");
        assertThat(scene.passes(5)).isEmpty();
        assertThat(scene.reason("web-2")).isEqualTo(EvictionReason.WORKLOAD_MOVING);
        scene.replace("web-1", "web-3", "a");
        scene.load.put("hot", 83.0);
        assertThat(scene.passes(1)).containsExactly("web-2");
    }

    @Test
    void theReplicaSetsOfARolloutAreOneWorkload() {
        for (String hash : List.of("aaa", "bbb")) {
            scene.podOf("web-" + hash, hash, "500m", "metadata: {labels: {pod-template-hash: " + hash + "}}");
        }
        assertThat(scene.passes(3)).containsExactly("aaa");
        assertThat(scene.status().moves()).extracting(Move::workload).containsExactly("Deployment default/web");
    }

    @Test
    void aReplacementThatNeverComesIsGivenUpOn() {
        scene.pod("web-1", "500m").pod("web-2", "500m").passes(3);
        scene.pods.remove("web-1");
        assertThat(scene.passes(25)).isEmpty();
        assertThat(scene.status().moves()).extracting(Move::result).containsExactly(Move.Result.NOT_REPLACED);
        assertThat(scene.reason("web-2")).isEqualTo(EvictionReason.BACKING_OFF);
    }

    @Test
    void theRateLimitHoldsAcrossARestart() {
        scene.spec = "hotFor: 0s, maxPerMinute: 1";
        assertThat(scene.pod("api-1", "1").pod("web-1", "500m").passes(2)).containsExactly("api-1");
        scene.restart();
        scene.passes(1);
        assertThat(scene.status().conditions().get(1).reason()).isEqualTo("RateLimited");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void theRateLimitHoldsWhereverARoundCrashes(int writes) {
        scene.spec = "hotFor: 0s, maxPerMinute: 4";
        for (String node : List.of("hot", "hot2", "hot3")) {
            scene.node(node, 95, same -> same);
            scene.node("cool-" + node, 10, same -> same);
            IntStream.range(0, 3).forEach(i -> scene.pod(node + i + "-1", "500m", "spec: {nodeName: " + node + "}"));
        }
        scene.crashAfter = writes;
        assertThat(scene.passes(20, Duration.ofSeconds(2))).hasSizeBetween(3, 4);
    }

    @Test
    void nothingIsEvictedThatCouldNotBeRecorded() {
        scene.pod("web-1", "1").storeFails = true;
        assertThat(scene.passes(5)).isEmpty();
        scene.storeFails = false;
        assertThat(scene.passes(1)).containsExactly("web-1");
    }

    @Test
    void aRecordedEvictionThatWasNeverMadeCostsNoBackoff() {
        scene.pod("web-1", "1").crashAfter = 1;
        assertThat(scene.passes(3)).isEmpty();
        assertThat(scene.passes(4)).containsExactly("web-1");
        assertThat(scene.status().backoffs()).isEmpty();
    }

    /** Three bounces in a status that lists no back-offs, pushed out of the list by later moves. */
    @Test
    void aBackoffOutlivesItsMovesAndAnEarlierReleasesStatusKeepsIt() {
        ArrayNode moves = scene.stored.putArray("moves");
        for (int i = 0; i < 3 + EvictionHistory.MOST_MOVES; i++) {
            moves.add(YamlText.parse(
                    """
                    {pod: default/gone, uid: u%d, workload: ReplicaSet default/%s, replicas: 2, node: a, excess: 5.0,
                     evictedAt: '%3$s', goneAt: '%3$s', replacement: default/next, result: %4$s, resultAt: '%3$s'}
                    """.formatted(i, i < 3 ? "web" : "w" + i, scene.now, i < 3 ? "Bounced" : "Helped"), "move"));
        }
        scene.pod("web-1", "1");

        assertThat(scene.passes(1)).isEmpty();
        assertThat(scene.status().moves())
                .hasSize(EvictionHistory.MOST_MOVES)
                .noneMatch(move -> move.workload().endsWith("/web"));
        assertThat(scene.status().backoffs())
                .containsExactly(new WorkloadBackoff("ReplicaSet default/web", "2026-01-01T02:00:00Z", 3, 0));
        assertThat(scene.passes(238)).isEmpty();
        assertThat(scene.passes(1)).containsExactly("web-1");
    }

    @Test
    void evictionsStopRatherThanForgetABackoff() {
        String until = scene.now.plusSeconds(300).toString();
        List<WorkloadBackoff> backoffs = IntStream.range(0, EvictionHistory.MOST_BACKOFFS)
                .mapToObj(i -> new WorkloadBackoff("ReplicaSet default/w" + i, until, 1, 0))
                .toList();
        scene.stored = Json.tree(new EvictionHistory(List.of(), backoffs));
        assertThat(scene.pod("web-1", "1").passes(9)).isEmpty();
        assertThat(scene.reason("web-1")).isEqualTo(EvictionReason.HISTORY_FULL);
        assertThat(scene.passes(1)).containsExactly("web-1");
    }

    @Test
    void entriesThatWereEditedIntoNonsenseAreDropped() {
        JsonNode status = YamlText.parse(
                "{moves: [7, {result: Lost}, {pod: a}], backoffs: [{workload: w, until: soon}, {failures: many}]}", "");
        assertThat(Scene.TRACKER.read(status)).isEqualTo(EvictionHistory.EMPTY);
    }

    @Test
    void aWorkloadThatTakesTheHeatAlongIsLeftAloneForLongerEachTime() {
        scene.pod("web-1", "2").passes(3);
        scene.replace("web-1", "web-2", "a");
        scene.load.putAll(Map.of("hot", 10.0, "a", 88.0));
        assertThat(scene.passes(59)).isEmpty();
        assertThat(scene.reason("web-2")).isEqualTo(EvictionReason.BACKING_OFF);
        assertThat(scene.passes(2)).containsExactly("web-2");
        scene.replace("web-2", "web-3", "b");
        scene.load.putAll(Map.of("a", 10.0, "b", 88.0));
        assertThat(scene.passes(119)).isEmpty();
        assertThat(scene.passes(2)).containsExactly("web-3");
    }

    @Test
    void aReplacementThatComesBackEndsTheMoves() {
        scene.pod("web-1", "1").passes(3);
        scene.replace("web-1", "web-2", "hot");
        assertThat(scene.passes(10)).isEmpty();
        assertThat(scene.status().moves()).extracting(Move::result).containsExactly(Move.Result.BOUNCED);
    }

    @Test
    void aNodeWhoseReadingsStopIsNotTakenToHaveCooled() {
        scene.pod("web-1", "2").passes(3);
        scene.replace("web-1", "web-2", "a");
        scene.load.remove("hot");
        scene.passes(2);
        assertThat(scene.status().moves()).extracting(Move::result).containsExactly(Move.Result.MOVING);
        scene.load.put("hot", 75.0);
        scene.passes(1);
        assertThat(scene.status().moves()).extracting(Move::result).containsExactly(Move.Result.HELPED);
    }

    @Test
    void threeMovesThatBringNoReliefEndTheMoves() {
        IntStream.rangeClosed(1, 4).forEach(i -> scene.pod("web-" + i, "1"));
        for (int i = 1; i <= 3; i++) {
            assertThat(scene.passes(3)).containsExactly("web-" + i);
            scene.replace("web-" + i, "web-new" + i, "a");
        }
        assertThat(scene.passes(10)).isEmpty();
        assertThat(scene.reason("web-4")).isEqualTo(EvictionReason.BACKING_OFF);
    }

    /** Each number is a pod's CPU in percent of a node, and also picks its workload. */
    @Property(tries = 40, seed = "7")
    void withTrueReadingsTheNodeCoolsNoOtherHeatsAndNoPodMovesTwice(
            @ForAll @Size(min = 1, max = 10) List<@IntRange(min = 1, max = 7) Integer> shares,
            @ForAll @IntRange(min = 50, max = 80) int base) {
        Scene loop = new Scene();
        loop.load.put("hot", (double) base);
        for (int i = 0; i < shares.size(); i++) {
            loop.pod("w" + shares.get(i) % 3 + "-" + i, shares.get(i) * 100 + "m");
            loop.load.merge("hot", (double) shares.get(i), Double::sum);
        }
        List<String> original = List.copyOf(loop.pods.keySet());
        List<String> moved = new ArrayList<>();
        for (int pass = 0; pass < 30; pass++) {
            boolean hot = loop.load.get("hot") > 80;
            List<String> evicted = loop.passes(1);
            assertThat(hot || evicted.isEmpty()).isTrue();
            assertThat(evicted).extracting(name -> name.substring(0, 2)).doesNotHaveDuplicates();
            evicted.forEach(name -> reschedule(loop, name));
            moved.addAll(evicted);
        }
        assertThat(moved).doesNotHaveDuplicates().isSubsetOf(original);
        assertThat(loop.load.values()).allMatch(percent -> percent <= 80);
    }

    private static void reschedule(Scene loop, String name) {
        PodInfo pod = loop.pods.get(name);
        double share = pod.requests().cpuMillis() / 100.0;
        String coolest = loop.load.get("a") <= loop.load.get("b") ? "a" : "b";
        loop.replace(name, name + "-new", coolest);
        loop.load.merge("hot", -share, Double::sum);
        loop.load.merge(coolest, share, Double::sum);
    }
}
