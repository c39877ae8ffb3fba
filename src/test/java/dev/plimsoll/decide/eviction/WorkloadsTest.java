package dev.plimsoll.decide.eviction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.testing.TestPod;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WorkloadsTest {
    private static final int WORKLOADS = 5;

    @Test
    void followingSnapshotsGivesEachWorkloadItsUnfinishedPods() {
        Random random = new Random(1);
        ClusterSnapshot cluster = ClusterSnapshot.empty(Instant.EPOCH);
        Workloads followed = Workloads.NONE;
        for (int round = 0; round < 60; round++) {
            for (int i = random.nextInt(15); i > 0; i--) {
                PodInfo pod = pod(random);
                cluster = random.nextInt(4) == 0 ? cluster.without(pod) : cluster.with(pod);
            }
            followed = followed.at(cluster);
            for (int workload = 0; workload < WORKLOADS; workload++) {
                String name = "w" + workload;
                assertThat(followed.podsOf("StatefulSet default/" + name))
                        .containsExactlyInAnyOrderElementsOf(cluster.pods().values().stream()
                                .filter(pod -> pod.owner() != null
                                        && pod.owner().name().equals(name)
                                        && !pod.finished())
                                .toList());
            }
        }
        assertThat(followed.podsOf("StatefulSet default/w0")).isNotEmpty();
    }

    /** Names recur, so a pod can be replaced by one of another workload, of none, or that has finished. */
    private static PodInfo pod(Random random) {
        TestPod pod = TestPod.pod("pod-" + random.nextInt(80)).in("default").on("node-" + random.nextInt(3));
        String phase = random.nextInt(5) == 0 ? "Succeeded" : "Running";
        return PodInfo.of((random.nextInt(6) == 0 ? pod : pod.ownedBy("StatefulSet", "w" + random.nextInt(WORKLOADS)))
                .edit(object -> object.withObject("/status").put("phase", phase))
                .get());
    }
}
