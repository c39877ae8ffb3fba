package dev.plimsoll.model;

import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testing.TestPod;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ClusterSnapshotTest {
    private final PodInfo web = info(pod("web").on("a").requests("1", "1Gi"));
    private final ClusterSnapshot before = ClusterSnapshot.empty(Instant.EPOCH)
            .with(NodeInfo.of(node("a").get()))
            .with(web)
            .with(info(pod("db").on("b").requests("2", "1Gi")));

    @Test
    void aChangeSharesEveryOtherRecordAndLeavesTheEarlierSnapshotAlone() {
        ClusterSnapshot after = before.with(info(pod("web").on("c").requests("3", "1Gi")));

        assertThat(after.podsOn("a")).isEmpty();
        assertThat(after.requestedOn("c").cpuMillis()).isEqualTo(3000);
        assertThat(after.podsOn("b")).isSameAs(before.podsOn("b"));
        assertThat(after.nodes()).isSameAs(before.nodes());
        assertThat(before.podsOn("a")).containsExactly(web);
        assertThat(before.without(web).pods()).containsOnlyKeys("default/db");
    }

    @Test
    void aFinishedPodIsKnownButTakesNoRoom() {
        ClusterSnapshot after = before.with(info(
                pod("web").on("a").edit(object -> object.putObject("status").put("phase", "Succeeded"))));

        assertThat(after.pods()).hasSize(2);
        assertThat(after.requestedOn("a")).isEqualTo(Size.ZERO);
    }

    @Test
    void aPodHasItsWorkloadAndEachContainersResources() {
        PodInfo pod = info(pod("web-5d9-x")
                .label("pod-template-hash", "5d9")
                .ownedBy("ReplicaSet", "web-5d9")
                .requests("250m", "1Ki")
                .edit(object ->
                        object.withObject("/spec/containers/0/resources/limits").put("memory", "2Ki")));

        assertThat(pod.workload()).contains(new Workload("Deployment", "default", "web"));
        assertThat(pod.shape().containers())
                .containsExactly(new ContainerResources("main", new Size(250, 1024), new Size(0, 2048)));
        assertThat(web.workload()).isEmpty();
    }

    private static PodInfo info(TestPod pod) {
        return PodInfo.of(pod.get());
    }
}
