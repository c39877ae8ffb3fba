package dev.plimsoll.history;

import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.Workload;
import dev.plimsoll.model.history.UsageHistory;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodNamesTest {
    private static final String LONG = "a".repeat(52);
    private static final String LONGER = "b".repeat(60);

    private static PodInfo of(String kind, String owner) {
        return PodInfo.of(pod(owner + "-now")
                .label("pod-template-hash", "5d8f9c7b6")
                .ownedBy(kind, owner)
                .get());
    }

    private static Workload workload(String kind, String name) {
        return new Workload(kind, "default", name);
    }

    private final PodNames names = new PodNames(
            List.of(
                    of("ReplicaSet", "web-5d8f9c7b6"),
                    of("ReplicaSet", "web-canary-5d8f9c7b6"),
                    of("ReplicaSet", LONG + "-5d8f9c7b6"),
                    of("ReplicaSet", LONGER + "1-5d8f9c7b6"),
                    of("ReplicaSet", LONGER + "2-5d8f9c7b6"),
                    of("ReplicaSet", "cart-66b7c8d9f"),
                    of("DaemonSet", "web-bcdfgh"),
                    of("StatefulSet", "web"),
                    of("Job", "report-29551234"),
                    of("Job", "shards")),
            UsageHistory.EMPTY.withTopControllers(Map.of(
                    workload("Job", "report-29551234"), workload("CronJob", "report"),
                    workload("ReplicaSet", "cart-66b7c8d9f"), workload("Rollout", "cart"))));

    @ParameterizedTest
    @CsvSource({
        "web-7f6d5c4b8-x7k2p, Deployment, web",
        "web-canary-7f6d5c4b8-x7k2p, Deployment, web-canary",
        "web-bcdfgh-x7k2p, DaemonSet, web-bcdfgh",
        "web-12, StatefulSet, web",
        "report-29550000-x7k2p, CronJob, report",
        "shards-3-x7k2p, Job, shards",
        "cart-7f6d5c4b8-x7k2p, Rollout, cart",
        "nightly-29550000-x7k2p, CronJob, nightly",
        "scaled-to-zero-7f6d5c4b8-x7k2p, Deployment, scaled-to-zero",
        "shards-now, Job, shards"
    })
    void aPodThatIsGoneIsKnownByItsName(String pod, String kind, String name) {
        assertThat(names.workloadOf("default", pod)).contains(workload(kind, name));
    }

    @Test
    void aNameThatWasCutShortIsKnownUnlessTwoWorkloadsShareIt() {
        assertThat(names.workloadOf("default", LONG + "-7f6d5x7k2p")).contains(workload("Deployment", LONG));
        assertThat(names.workloadOf("default", LONGER.substring(0, 58) + "x7k2p"))
                .isEmpty();
    }

    @Test
    void otherPodsBelongToNone() {
        assertThat(names.workloadOf("default", "web-migrate-x7k2p")).isEmpty();
        assertThat(names.workloadOf("other", "web-12")).isEmpty();
        assertThat(names.workloadOf("", "")).isEmpty();
    }
}
