package dev.plimsoll.feature.overcommit;

import static dev.plimsoll.feature.overcommit.Scene.START;
import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Size;
import dev.plimsoll.testing.TestPod;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DaemonSetRoomTest {
    private final DaemonSetRoom room = new DaemonSetRoom(Duration.ofMinutes(2));

    @Test
    void aPodThatLeftKeepsItsRoomForTheGrace() {
        room.changed(PodInfo.of(agent("old", "1").on("n").get()), null, START);
        room.changed(PodInfo.of(pod("plain").on("n").requests("4", "1Mi").get()), null, START);
        assertThat(millisAfter(119)).isEqualTo(1000);
        assertThat(millisAfter(120)).isZero();
    }

    @Test
    void aWaitingReplacementKeepsItsRoomUntilItIsBound() {
        PodInfo waiting = PodInfo.of(agent("new", "2")
                .edit(pod -> {
                    ObjectNode field = pod.withArray(
                                    "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms/0/matchFields")
                            .addObject();
                    field.put("key", "metadata.name").put("operator", "In");
                    field.putArray("values").add("n");
                })
                .get());
        room.changed(null, waiting, START);
        room.changed(PodInfo.of(agent("old", "1").on("n").get()), null, START);
        assertThat(millisAfter(3600)).isEqualTo(2000);

        room.changed(waiting, PodInfo.of(agent("new", "2").on("n").get()), START);
        assertThat(millisAfter(0)).isZero();
    }

    private long millisAfter(int seconds) {
        return room.on("n", Size.of("8", "32Gi"), START.plusSeconds(seconds)).cpuMillis();
    }

    private static TestPod agent(String name, String cpu) {
        return pod(name)
                .requests(cpu, "1Mi")
                .ownedBy("DaemonSet", "agent")
                .edit(pod -> pod.withObjectProperty("metadata").put("uid", name));
    }

    @Test
    void aClaimThatTheNodeCouldNeverMeetHoldsNothing() {
        room.changed(PodInfo.of(agent("huge", "100").on("n").get()), null, START);

        assertThat(millisAfter(0)).isZero();
    }
}
