package dev.plimsoll.feature.overcommit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.decide.overcommit.PoolMember;
import dev.plimsoll.model.Size;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Nodes of 8 CPUs at a ratio of 2, whose config is deleted. */
class StepDownTest {
    private final List<Scene> pool = new ArrayList<>();
    private final Set<Scene> busy = new HashSet<>();
    private List<String> brake = List.of();

    private void add(int nodes, int requestedCpus) {
        for (int i = 0; i < nodes; i++) {
            Scene scene = new Scene("n" + pool.size(), "8", "16Gi").ratio("2").settle();
            scene.needed = new Size(1000L * requestedCpus, 0);
            scene.config = null;
            pool.add(scene);
        }
    }

    /** Several passes, as a limit that held for one pass only would be none. */
    private StepDown settle() {
        StepDown plan = StepDown.UNPLANNED;
        for (int pass = 0; pass < 5; pass++) {
            pool.forEach(scene -> scene.stepDownWait = null);
            plan = StepDown.plan(
                    pool.stream()
                            .map(scene -> new PoolMember(
                                    scene.node(),
                                    scene.decide(),
                                    scene.needed,
                                    Size.of("1", "0"),
                                    busy.contains(scene)))
                            .toList(),
                    brake);
            for (Scene scene : pool) {
                scene.stepDownWait =
                        scene.tainted() ? null : plan.waitOf(scene.node().name());
                scene.pass();
            }
        }
        return plan;
    }

    private List<Scene> tainted() {
        return pool.stream().filter(Scene::tainted).toList();
    }

    @Test
    void aTenthOfThePoolStepsDownAtATimeUntilAllAreReal() {
        add(10, 10);
        add(23, 2);

        assertThat(settle().totals().nodesOverTarget()).hasSize(10);
        assertThat(pool).filteredOn(scene -> scene.cpu().equals("16")).hasSize(7);
        for (int expected : List.of(3, 3, 3, 1, 0)) {
            assertThat(tainted()).hasSize(expected);
            tainted().forEach(scene -> scene.needed = Size.of("8", "0"));
            settle();
        }

        assertThat(pool).extracting(Scene::cpu).containsOnly("8");
    }

    @Test
    void aPoolThatIsTooSmallKeepsRoomForReplacementsAndSaysWhatItLacks() {
        add(25, 15);
        add(8, 6);

        StepDown plan = settle();

        // 423 CPUs are requested and 264 are real; a new node gives 7 beside its DaemonSet pod.
        assertThat(plan.totals().extraNodes()).isEqualTo(23);
        assertThat(plan.totals().nodesOverTarget()).hasSize(25);
        assertThat(plan.whyOthersWait()).get().asString().contains("no room");
        assertThat(tainted()).isEmpty();
        assertThat(pool.stream()
                        .mapToLong(scene -> scene.node().advertised().cpuMillis())
                        .sum())
                .isBetween(465_000L, 475_000L);

        add(23, 1);
        settle();

        assertThat(tainted()).hasSize(5);
    }

    @Test
    void underTheBrakeNoNodeIsTainted() {
        add(2, 10);
        add(8, 2);
        brake = List.of("paused by hand");

        assertThat(settle().whyOthersWait()).contains("the brake is on: paused by hand");

        assertThat(tainted()).isEmpty();
        assertThat(pool.get(0).decide().cpu().describe()).contains("waits to fall to 1: the brake is on");
    }

    @Test
    void busyAndCordonedNodesDoNotWait() {
        add(5, 16);
        busy.add(pool.get(3));
        pool.get(4).edit(node -> node.withObject("/spec").put("unschedulable", true));

        settle();

        assertThat(tainted()).containsExactly(pool.get(3), pool.get(4));
    }

    @Test
    void aPoolThatLosesItsReadingsWaitsToo() {
        Scene scene = new Scene("8", "16Gi").ratio("3").settle();
        scene.configure("dynamic: {maxRatio: {cpu: '3'}}, resourceOvercommitRatio: {memory: '3'}");
        scene.needed = new Size(20_000, 0);
        scene.stepDownWait = "others go first";
        scene.reads(10, 5).now = scene.now.plusSeconds(3600);

        assertThat(scene.settle().cpu()).isEqualTo("24");

        scene.stepDownWait = null;
        assertThat(scene.settle().cpu()).isEqualTo("20");
    }
}
