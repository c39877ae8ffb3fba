package dev.plimsoll.decide.overcommit;

import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.testing.TestPod;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A node of 8 CPUs that is stepping down, with an ordinary pod of 10 CPUs and a DaemonSet's of 1. */
class DaemonSetRoomTest {
    private final DecisionLoop loop = DecisionLoop.ofOneNode("8", "32Gi");

    @BeforeEach
    void stepDown() {
        loop.ratio("4")
                .requests("10")
                .with(agent("old", "1").on("n"))
                .with(pod("plain").on("n").requests("4", "0"));
        loop.settle().deleteConfig().settle();
    }

    private static TestPod agent(String name, String cpu) {
        return pod(name).requests(cpu, "1Mi").ownedBy("DaemonSet", "agent");
    }

    private static TestPod unscheduled(String name, String cpu) {
        return agent(name, cpu).edit(pod -> {
            ObjectNode field = pod.withArray(
                            "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchFields")
                    .addObject();
            field.put("key", "metadata.name").put("operator", "In");
            field.putArray("values").add("n");
        });
    }

    private void delete(String... pods) {
        for (String name : pods) {
            loop.cluster = loop.cluster.without(loop.cluster.pods().get("default/" + name));
        }
    }

    @Test
    void aPodThatLeftKeepsItsRoomForTheGrace() {
        delete("old", "plain");

        assertThat(loop.decider("n").needed().cpuMillis()).as("before any pass").isEqualTo(11_000);
        assertThat(loop.settle().after(119).settle().cpu()).isEqualTo("11");
        assertThat(loop.after(1).settle().cpu()).isEqualTo("10");
    }

    @Test
    void aWaitingReplacementKeepsItsRoomUntilItIsBound() {
        delete("old", "plain");
        loop.with(unscheduled("new", "2"));

        assertThat(loop.settle().after(3600).settle().cpu()).isEqualTo("12");
        assertThat(loop.with(agent("new", "2").on("n")).requests("9").settle().cpu())
                .isEqualTo("11");
    }

    @Test
    void aPodThatTheNodeCouldNeverRunGetsNoRoom() {
        delete("plain");

        assertThat(loop.with(unscheduled("huge", "100")).settle().cpu()).isEqualTo("11");
    }
}
