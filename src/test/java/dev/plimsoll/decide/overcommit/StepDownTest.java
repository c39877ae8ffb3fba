package dev.plimsoll.decide.overcommit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.decide.Reason;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.testing.TestPod;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Nodes of 8 CPUs at a ratio of 2, each with a DaemonSet pod of 1 CPU, whose config is deleted. */
class StepDownTest {
    private final DecisionLoop loop = new DecisionLoop().ratio("2");

    private void add(int nodes, int requestedCpus) {
        for (int i = 0; i < nodes; i++) {
            String name = "n" + loop.cluster.nodes().size();
            loop.add(name, "8", "16Gi")
                    .with(TestPod.pod("agent-" + name)
                            .on(name)
                            .requests("1", "0")
                            .ownedBy("DaemonSet", "agent"))
                    .requests(name, String.valueOf(requestedCpus - 1), "0");
        }
    }

    private StepDown rollBack() {
        return loop.settle().deleteConfig().settle().last.state().stepDown("pool");
    }

    private List<String> tainted() {
        return loop.cluster.nodes().values().stream()
                .filter(NodeTaint.OVER_TARGET::isOn)
                .map(NodeInfo::name)
                .toList();
    }

    private LongStream cpuMillis() {
        return loop.cluster.nodes().values().stream()
                .mapToLong(node -> node.advertised().cpuMillis());
    }

    @Test
    void aTenthOfThePoolStepsDownAtATimeUntilAllAreReal() {
        add(10, 10);
        add(23, 2);

        assertThat(rollBack().totals().nodesOverTarget()).hasSize(10);
        assertThat(cpuMillis().filter(millis -> millis == 16_000)).hasSize(7);
        for (int expected : List.of(3, 3, 3, 1, 0)) {
            assertThat(tainted()).hasSize(expected);
            tainted().forEach(node -> loop.requests(node, "7", "0"));
            loop.settle();
        }
        assertThat(cpuMillis()).containsOnly(8000L);
    }

    @Test
    void aPoolThatIsTooSmallKeepsRoomForReplacementsAndSaysWhatItLacks() {
        add(25, 15);
        add(8, 6);

        StepDown plan = rollBack();

        // 423 CPUs are requested and 264 are real; a new node gives 7 beside its DaemonSet pod.
        assertThat(plan.totals().extraNodes()).isEqualTo(23);
        assertThat(plan.totals().nodesOverTarget()).hasSize(25);
        assertThat(loop.last.reasons())
                .filteredOn(reason -> reason.code().equals("PoolSteppingDown"))
                .singleElement()
                .extracting(Reason::message)
                .asString()
                .contains("target: 25", "size: 23", "no room");
        assertThat(tainted()).isEmpty();
        assertThat(cpuMillis().sum()).isBetween(465_000L, 475_000L);

        add(23, 1);
        loop.settle();
        assertThat(tainted()).hasSize(5);
    }

    @Test
    void underTheBrakeNoNodeIsTainted() {
        add(2, 10);
        add(8, 2);
        loop.settle().brake = List.of("paused by hand");

        assertThat(rollBack().whyOthersWait()).contains("the brake is on: paused by hand");
        assertThat(tainted()).isEmpty();
        assertThat(loop.decider("n0").decide().cpu().describe()).contains("waits to fall to 1: the brake is on");
    }

    @Test
    void busyAndCordonedNodesDoNotWait() {
        add(5, 16);
        loop.uses("n3", 90).edit("n4", node -> node.withObject("/spec").put("unschedulable", true));

        rollBack();

        assertThat(tainted()).containsExactlyInAnyOrder("n3", "n4");
    }

    @Test
    void aPoolThatLosesItsReadingsWaitsToo() {
        loop.add("n", "8", "16Gi").ratio("3").settle().requests("20");
        loop.configure("dynamic: {maxRatio: {cpu: '3'}}, resourceOvercommitRatio: {memory: '3'}");
        loop.brake = List.of("paused by hand");

        assertThat(loop.reads(10, 5).after(3600).settle().cpu()).isEqualTo("24");
        loop.brake = List.of();
        assertThat(loop.settle().cpu()).isEqualTo("20");
    }
}
