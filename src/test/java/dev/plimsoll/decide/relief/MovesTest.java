package dev.plimsoll.decide.relief;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.Move;
import dev.plimsoll.api.WorkloadBackoff;
import dev.plimsoll.decide.eviction.EvictionHistory;
import dev.plimsoll.decide.eviction.EvictionReason;
import dev.plimsoll.decide.eviction.EvictionVerdict;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.PodEffect;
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

/** What follows an eviction. */
class MovesTest {
    private ReliefLoop loop = new ReliefLoop();

    @BeforeEach
    void onePodOfOneCpuIsEnough() {
        loop.load.put("hot", 88.0);
    }

    @Test
    void aWorkloadWaitsForItsReplacementAlsoAcrossARestart() {
        loop.pod("web-1", "500m").pod("web-2", "500m");
        assertThat(loop.passes(3)).containsExactly("web-1");
        loop.restart();
        loop.delete("web-1");
        assertThat(loop.passes(5)).isEmpty();
        assertThat(loop.reason("web-2")).isEqualTo(EvictionReason.WORKLOAD_MOVING);
        loop.replace("web-1", "web-3", "a");
        loop.load.put("hot", 83.0);
        assertThat(loop.passes(1)).containsExactly("web-2");
    }

    @Test
    void theReplicaSetsOfARolloutAreOneWorkload() {
        for (String hash : List.of("aaa", "bbb")) {
            loop.podOf("web-" + hash, hash, "500m", "metadata: {labels: {pod-template-hash: " + hash + "}}");
        }
        assertThat(loop.passes(3)).containsExactly("aaa");
        assertThat(loop.history.moves()).extracting(Move::workload).containsExactly("Deployment default/web");
    }

    @Test
    void aReplacementThatNeverComesIsGivenUpOn() {
        loop.pod("web-1", "500m").pod("web-2", "500m").passes(3);
        loop.delete("web-1");
        assertThat(loop.passes(25)).isEmpty();
        assertThat(loop.history.moves()).extracting(Move::result).containsExactly(Move.Result.NOT_REPLACED);
        assertThat(loop.reason("web-2")).isEqualTo(EvictionReason.BACKING_OFF);
    }

    @Test
    void theRateLimitHoldsAcrossARestart() {
        loop.hotFor = Duration.ZERO;
        loop.maxPerMinute = 4;
        for (String node : List.of("hot", "hot2", "hot3")) {
            loop.node(node, 95, same -> same);
            loop.node("cool-" + node, 10, same -> same);
            IntStream.range(0, 3).forEach(i -> loop.pod(node + i + "-1", "500m", "spec: {nodeName: " + node + "}"));
        }
        assertThat(loop.passes(2, Duration.ofSeconds(2))).hasSize(4);
        loop.restart();
        assertThat(loop.passes(29, Duration.ofSeconds(2))).isEmpty();
        assertThat(loop.report().rateStop()).map(EvictionVerdict::reason).contains(EvictionReason.RATE_LIMITED);
        assertThat(loop.passes(1, Duration.ofSeconds(2))).hasSize(3);
    }

    @Test
    void aRecordedEvictionThatWasNeverMadeCostsNoBackoff() {
        loop.pod("web-1", "1").passes(2);
        loop.history = loop.history.with(Move.begin(loop.pod("web-1"), 2, 8, loop.cluster.now()));
        assertThat(loop.passes(2)).isEmpty();
        assertThat(loop.passes(1)).containsExactly("web-1");
        assertThat(loop.history.backoffs()).isEmpty();
    }

    @Test
    void roomStaysPromisedUntilTheReplacementHasANode() {
        loop.node("hot2", 85, node -> node);
        loop.load.putAll(Map.of("a", 65.0, "b", 79.0));
        loop.pod("api-1", "1").pod("web-1", "1", "spec: {nodeName: hot2}");
        assertThat(loop.passes(5)).containsExactly("api-1");
        loop.delete("api-1");
        loop.pod("api-2", "1", "spec: {nodeName: null}, status: null");
        assertThat(loop.passes(2)).isEmpty();
        assertThat(loop.reason("web-1")).isEqualTo(EvictionReason.NO_ROOM);
        loop.pod("api-2", "1", "spec: {nodeName: far}, status: null");
        assertThat(loop.passes(1)).containsExactly("web-1");
    }

    /** Three bounces in a status that lists no back-offs, pushed out of the list by later moves. */
    @Test
    void aBackoffOutlivesItsMovesAndAnEarlierReleasesStatusKeepsIt() {
        ObjectNode status = Json.object();
        ArrayNode moves = status.putArray("moves");
        for (int i = 0; i < 3 + EvictionHistory.MOST_MOVES; i++) {
            moves.add(YamlText.parse(
                    """
                    {pod: default/gone, uid: u%d, workload: ReplicaSet default/%s, replicas: 2, node: a, excess: 5.0,
                     evictedAt: '%3$s', goneAt: '%3$s', replacement: default/next, result: %4$s, resultAt: '%3$s'}
                    """.formatted(i, i < 3 ? "web" : "w" + i, loop.cluster.now(), i < 3 ? "Bounced" : "Helped"),
                    "move"));
        }
        loop.history = ReliefLoop.TRACKER.read(status);
        loop.pod("web-1", "1");

        assertThat(loop.passes(1)).isEmpty();
        assertThat(loop.history.moves())
                .hasSize(EvictionHistory.MOST_MOVES)
                .noneMatch(move -> move.workload().endsWith("/web"));
        assertThat(loop.history.backoffs())
                .containsExactly(new WorkloadBackoff("ReplicaSet default/web", "2026-01-01T02:00:00Z", 3, 0));
        assertThat(loop.passes(238)).isEmpty();
        assertThat(loop.passes(1)).containsExactly("web-1");
    }

    @Test
    void evictionsStopRatherThanForgetABackoff() {
        String until = loop.cluster.now().plusSeconds(300).toString();
        List<WorkloadBackoff> backoffs = IntStream.range(0, EvictionHistory.MOST_BACKOFFS)
                .mapToObj(i -> new WorkloadBackoff("ReplicaSet default/w" + i, until, 1, 0))
                .toList();
        loop.history = new EvictionHistory(List.of(), backoffs);
        assertThat(loop.pod("web-1", "1").passes(9)).isEmpty();
        assertThat(loop.reason("web-1")).isEqualTo(EvictionReason.HISTORY_FULL);
        assertThat(loop.passes(1)).containsExactly("web-1");
    }

    @Test
    void entriesThatWereEditedIntoNonsenseAreDropped() {
        JsonNode status = YamlText.parse(
                "{moves: [7, {result: Lost}, {pod: a}], backoffs: [{workload: w, until: soon}, {failures: many}]}", "");
        assertThat(ReliefLoop.TRACKER.read(status)).isEqualTo(EvictionHistory.EMPTY);
    }

    @Test
    void aWorkloadThatTakesTheHeatAlongIsLeftAloneForLongerEachTime() {
        loop.pod("web-1", "2").passes(3);
        loop.replace("web-1", "web-2", "a");
        loop.load.putAll(Map.of("hot", 10.0, "a", 88.0));
        assertThat(loop.passes(59)).isEmpty();
        assertThat(loop.reason("web-2")).isEqualTo(EvictionReason.BACKING_OFF);
        assertThat(loop.passes(2)).containsExactly("web-2");
        loop.replace("web-2", "web-3", "b");
        loop.load.putAll(Map.of("a", 10.0, "b", 88.0));
        assertThat(loop.passes(119)).isEmpty();
        assertThat(loop.passes(2)).containsExactly("web-3");
    }

    @Test
    void aReplacementThatComesBackEndsTheMoves() {
        loop.pod("web-1", "1").passes(3);
        loop.replace("web-1", "web-2", "hot");
        assertThat(loop.passes(10)).isEmpty();
        assertThat(loop.history.moves()).extracting(Move::result).containsExactly(Move.Result.BOUNCED);
    }

    @Test
    void aNodeWhoseReadingsStopIsNotTakenToHaveCooled() {
        loop.pod("web-1", "2").passes(3);
        loop.replace("web-1", "web-2", "a");
        loop.load.remove("hot");
        loop.passes(2);
        assertThat(loop.history.moves()).extracting(Move::result).containsExactly(Move.Result.MOVING);
        loop.load.put("hot", 75.0);
        loop.passes(1);
        assertThat(loop.history.moves()).extracting(Move::result).containsExactly(Move.Result.HELPED);
    }

    @Test
    void threeMovesThatBringNoReliefEndTheMoves() {
        IntStream.rangeClosed(1, 4).forEach(i -> loop.pod("web-" + i, "1"));
        for (int i = 1; i <= 3; i++) {
            assertThat(loop.passes(3)).containsExactly("web-" + i);
            loop.replace("web-" + i, "web-new" + i, "a");
        }
        assertThat(loop.passes(10)).isEmpty();
        assertThat(loop.reason("web-4")).isEqualTo(EvictionReason.BACKING_OFF);
    }

    @Test
    void whereSharesAreUnknownThreeMovesInVainSpareTheNodesOtherWorkloadsForOneBackoff() {
        loop.effect = PodEffect.NONE;
        IntStream.rangeClosed(1, 4).forEach(i -> loop.pod("w" + i + "-1", "1"));
        for (int i = 1; i <= 3; i++) {
            assertThat(loop.passes(3)).containsExactly("w" + i + "-1");
            loop.replace("w" + i + "-1", "w" + i + "-2", "a");
        }
        assertThat(loop.passes(50)).isEmpty();
        assertThat(loop.reason("w4-1")).isEqualTo(EvictionReason.CANNOT_COOL);
        assertThat(loop.passes(10)).containsExactly("w4-1");
    }

    /** Each number is a pod's CPU in percent of a node, and also picks its workload. */
    @Property(tries = 40, seed = "7")
    void withTrueReadingsTheNodeCoolsNoOtherHeatsAndNoPodMovesTwice(
            @ForAll @Size(min = 1, max = 10) List<@IntRange(min = 1, max = 7) Integer> shares,
            @ForAll @IntRange(min = 50, max = 80) int base) {
        loop = new ReliefLoop();
        loop.load.put("hot", (double) base);
        for (int i = 0; i < shares.size(); i++) {
            loop.pod("w" + shares.get(i) % 3 + "-" + i, shares.get(i) * 100 + "m");
            loop.load.merge("hot", (double) shares.get(i), Double::sum);
        }
        List<String> original =
                loop.cluster.pods().values().stream().map(PodInfo::name).toList();
        List<String> moved = new ArrayList<>();
        for (int pass = 0; pass < 30; pass++) {
            boolean hot = loop.load.get("hot") > 80;
            List<String> evicted = loop.passes(1);
            assertThat(hot || evicted.isEmpty()).isTrue();
            assertThat(evicted).extracting(name -> name.substring(0, 2)).doesNotHaveDuplicates();
            evicted.forEach(name -> reschedule(name));
            moved.addAll(evicted);
        }
        assertThat(moved).doesNotHaveDuplicates().isSubsetOf(original);
        assertThat(loop.load.values()).allMatch(percent -> percent <= 80);
    }

    private void reschedule(String name) {
        PodInfo pod = loop.pod(name);
        double share = pod.requests().cpuMillis() / 100.0;
        String coolest = loop.load.get("a") <= loop.load.get("b") ? "a" : "b";
        loop.replace(name, name + "-new", coolest);
        loop.load.merge("hot", -share, Double::sum);
        loop.load.merge(coolest, share, Double::sum);
    }
}
