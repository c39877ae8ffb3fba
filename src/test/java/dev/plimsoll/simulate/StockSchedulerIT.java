package dev.plimsoll.simulate;

import static dev.plimsoll.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.plimsoll.model.ClusterSnapshot;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.PodInfo;
import dev.plimsoll.sandbox.controlplane.SchedulerConfig;
import dev.plimsoll.testing.TestCluster;
import dev.plimsoll.testing.TestNode;
import dev.plimsoll.testing.TestPod;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Fills nodes through the real kube-scheduler, and checks that it binds each pod to a node that the simulator ranks first. */
class StockSchedulerIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with().bare();

    private static final int NODES = 6;
    private static final int WORKLOADS = 5;
    private static final int PODS = 60;

    @Test
    void theRealSchedulerChoosesAsTheSimulatedOneDoes() {
        Random random = new Random(1);
        ClusterSnapshot snapshot = ClusterSnapshot.empty(Instant.EPOCH);
        List<NodeInfo> nodes = new ArrayList<>();
        for (int i = 0; i < NODES; i++) {
            TestNode node = TestNode.node("node-" + i, i % 2 == 0 ? "8" : "16", "32Gi")
                    .label("kubernetes.io/hostname", "node-" + i);
            nodes.add(NodeInfo.of(
                    cluster.create((i == 0 ? node.taint(NodeTaint.BUSY.key(), "NoSchedule") : node).get())));
            snapshot = snapshot.with(nodes.get(i));
        }
        for (int i = 0; i < WORKLOADS; i++) {
            cluster.apply("""
                    {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: w%1$d, namespace: default},
                     spec: {replicas: 0, selector: {matchLabels: {app: w%1$d}},
                            template: {metadata: {labels: {app: w%1$d}}, spec: {containers: [{name: main, image: app}]}}}}
                    """.formatted(i));
        }
        cluster.controlPlane().startScheduler(SchedulerConfig.stock(cluster.kubeconfig()));
        StockScheduler scheduler = new StockScheduler();
        int pending = 0;
        for (int i = 0; i < PODS; i++) {
            String workload = "w" + random.nextInt(WORKLOADS);
            PodInfo pod = PodInfo.of(cluster.create(TestPod.pod("pod-" + i)
                    .label("app", workload)
                    .ownedBy("StatefulSet", workload)
                    .requests(100 * (1 + random.nextInt(25)) + "m", 256 * (1 + random.nextInt(24)) + "Mi")
                    .get()));
            int[] scores = scheduler.scores(snapshot, nodes, pod);
            eventually(() -> assertThat(PodInfo.of(cluster.get(pod.ref())))
                    .matches(seen ->
                            seen.occupiesNode() || !seen.whyUnscheduled().isEmpty()));
            PodInfo real = PodInfo.of(cluster.get(pod.ref()));
            int chosen = Iterables.indexOf(nodes, node -> node.name().equals(real.nodeName()));

            assertThat(chosen < 0 ? -1 : scores[chosen])
                    .as("%s on %s, of the scores %s", pod.name(), real.nodeName(), Arrays.toString(scores))
                    .isEqualTo(Ints.max(scores));
            assertThat(chosen < 0).isEqualTo(Ints.max(scores) < 0);
            pending += chosen < 0 ? 1 : 0;
            snapshot = snapshot.with(real);
        }
        assertThat(pending).as("the pods that found no room").isBetween(1, PODS / 2);
    }
}
