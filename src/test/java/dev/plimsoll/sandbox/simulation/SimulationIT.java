package dev.plimsoll.sandbox.simulation;

import static dev.plimsoll.testing.Eventually.eventually;
import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.testing.Part;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("slow")
class SimulationIT {
    @RegisterExtension
    static final TestCluster cluster =
            TestCluster.with(Part.SCHEDULER, Part.CONTROLLER_MANAGER, Part.KUBELETS, Part.METRICS);

    @BeforeAll
    static void addNode() {
        cluster.create(node("worker", "10", "10Gi"));
    }

    @Test
    void aJobRunsToItsEnd() {
        ObjectNode job = cluster.apply("""
                apiVersion: batch/v1
                kind: Job
                metadata: {name: once}
                spec:
                  template:
                    spec: {restartPolicy: Never, containers: [{name: main, image: app}]}
                """);

        eventually(() ->
                assertThat(cluster.get(job).at("/status/succeeded").asInt()).isEqualTo(1));
    }

    @Test
    void aPodRunsIsMeasuredAndGoesAway() {
        cluster.setUsage("worker", "20%", "1Gi");
        ObjectRef busy = cluster.ref(cluster.create(pod("busy").uses("3", "4Gi")));

        eventually(
                () -> assertThat(cluster.kubectl("top", "node", "worker").ok().stdout())
                        .containsPattern("worker +5000m +50% +5120Mi +50%"));
        assertThat(cluster.kubectl("top", "pods").ok().stdout()).containsPattern("busy +3000m +4096Mi");
        assertThat(PodInfo.of(cluster.get(busy)))
                .extracting(PodInfo::ready, PodInfo::ip)
                .containsExactly(true, "127.0.0.1");

        cluster.kubectl("delete", "pod", "busy").ok();
        assertThat(cluster.exists(busy)).isFalse();
    }

    @Test
    void theKubeletReportsTheRealSizeAndHoldsALease() {
        cluster.patchStatus(ResourceType.NODE.named("worker"), "status: {allocatable: {cpu: '40'}}");

        eventually(() -> assertThat(
                        cluster.node("worker").at("/status/allocatable/cpu").asText())
                .isEqualTo("10"));
        eventually(() -> assertThat(cluster.exists(ResourceType.LEASE.named("kube-node-lease", "worker")))
                .isTrue());
    }

    @Test
    void plimsollServesUnderItsServiceAccountThroughARestartOfTheApiServer() {
        Replica replica = cluster.serve().awaitLeading();

        cluster.stopApiServer();
        eventually(() -> assertThat(replica.leading()).isFalse());
        assertThat(replica.get("/q/health/ready").statusCode()).isEqualTo(200);
        cluster.restartApiServer();
        replica.awaitLeading();

        replica.stop();
        assertThat(cluster.get(ResourceType.LEASE.named(TestCluster.NAMESPACE, "plimsoll"))
                        .path("spec")
                        .has("holderIdentity"))
                .as(replica.log())
                .isFalse();
    }
}
