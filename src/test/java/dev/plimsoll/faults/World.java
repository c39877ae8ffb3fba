package dev.plimsoll.faults;

import static dev.plimsoll.testing.Eventually.eventually;
import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.sandbox.simulation.Simulated;
import dev.plimsoll.testing.TestCluster;
import dev.plimsoll.testing.TestHistory;
import dev.plimsoll.testing.TestNode;
import dev.plimsoll.testing.TestPod;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** The cluster that the faults happen to, and what has been asked of Plimsoll in it. */
final class World {
    /** One of these is hot at any time. */
    static final List<String> PLAIN = List.of("plain-1", "plain-2", "plain-3");

    static final List<String> FIXED = List.of("fixed-1", "fixed-2", "fixed-3");
    static final String FOLLOWING = "following";
    static final String BYSTANDER = "bystander";
    static final int FOLLOWING_REQUESTS = 10;
    static final int OVER_TARGET_LOAD = 88;

    private static final int BALLAST_CPUS = 3;

    /** What the run has asked for, from which all that Plimsoll should make of it follows. */
    record Asked(String hot, double ratio, int cpus, int followingLoad, boolean gpus) {
        int realCpus(String fixedNode) {
            return fixedNode.equals(FIXED.get(0)) ? cpus : Rules.REAL_CPUS.get(0);
        }
    }

    private final TestCluster cluster;
    private final LoadSource source;
    private final Random random;
    private final String policies;
    private Asked asked = new Asked(PLAIN.get(0), 2.0, Rules.REAL_CPUS.get(0), 40, false);
    private int serial;

    World(TestCluster cluster, LoadSource source, int workerPort, Random random) throws IOException {
        this.cluster = cluster;
        this.source = source;
        this.random = random;
        policies = Resources.toString(Resources.getResource("faults/policies.yaml"), UTF_8)
                .replace("SOURCE_PORT", String.valueOf(source.port()))
                .replace("WORKER_PORT", String.valueOf(workerPort))
                .replace("MAX_WAIT", Rules.MAX_WAIT.toSeconds() + "s");
    }

    Asked asked() {
        return asked;
    }

    void build() {
        PLAIN.forEach(name -> add(node(name).label("role", "plain")));
        FIXED.forEach(name -> add(node(name).label(Rules.POOL, "fixed")));
        add(node(FOLLOWING).label(Rules.POOL, "following"));
        // The key is a policy's, and the value is not.
        add(node(BYSTANDER).label(Rules.VIOLATING, "by-hand"));
        ObjectNode heavy =
                cluster.create(pod("heavy").on(FOLLOWING).requests(String.valueOf(FOLLOWING_REQUESTS), "1Gi"));
        TestHistory.seed(cluster, heavy, Size.of("3", "1Gi"));
        cluster.create(pod("witness").on(BYSTANDER));
        applyPolicies();
        publish();
    }

    private void add(TestNode builder) {
        ObjectNode node = cluster.create(builder.label("telemetry.aware.scheduling.theirs/load", "high")
                .taint("faults.example/theirs", "PreferNoSchedule"));
        source.set(Rules.name(node), 20);
    }

    void applyPolicies() {
        cluster.apply(policies);
        applyRatio();
    }

    /** Gives every feature something to do. Call it only once Plimsoll has converged, or pods may not fit. */
    void stir() {
        FIXED.forEach(this::shiftBallast);
        asked = new Asked(
                another(PLAIN, asked.hot),
                another(Rules.RATIOS, asked.ratio),
                Rules.REAL_CPUS.get(random.nextInt(Rules.REAL_CPUS.size())),
                random.nextBoolean() ? 40 : OVER_TARGET_LOAD,
                !asked.gpus);
        publish();
    }

    /** The hardest case for the floor: nodes at their largest fill up, and at once get the smallest size. */
    void fillAndShrink() {
        FIXED.forEach(this::fill);
        resize(Collections.min(Rules.RATIOS), Collections.min(Rules.REAL_CPUS));
        eventually(
                () -> assertThat(Rules.recordedCpus(cluster.node(FIXED.get(0)))).isEqualTo(asked.cpus));
    }

    /** Empties the fixed pool and gives it the largest size. */
    void makeRoom() {
        FIXED.forEach(name -> ballastOn(name).forEach(pod -> cluster.delete(cluster.ref(pod))));
        resize(Collections.max(Rules.RATIOS), Collections.max(Rules.REAL_CPUS));
    }

    private void resize(double ratio, int cpus) {
        asked = new Asked(asked.hot, ratio, cpus, asked.followingLoad, asked.gpus);
        publish();
    }

    private <T> T another(List<T> choices, T last) {
        List<T> others = choices.stream().filter(choice -> !choice.equals(last)).toList();
        return others.get(random.nextInt(others.size()));
    }

    private void shiftBallast(String node) {
        if (random.nextBoolean()) {
            fill(node);
        } else {
            ballastOn(node).stream().limit(4).forEach(pod -> cluster.delete(cluster.ref(pod)));
        }
    }

    private void fill(String node) {
        // Not to its allocatable, which falls at any moment if the node is still waiting to step down.
        double room = asked.realCpus(node) * asked.ratio() - Rules.requested(ballastOn(node), node, "cpu");
        for (int i = 0; i < (int) room / BALLAST_CPUS; i++) {
            cluster.create(pod("ballast-" + ++serial)
                    .label("ballast", node)
                    .on(node)
                    .requests(String.valueOf(BALLAST_CPUS), "1Gi"));
        }
    }

    private List<ObjectNode> ballastOn(String node) {
        return cluster.api().list(ResourceType.POD, "default", "ballast=" + node);
    }

    private void publish() {
        applyRatio();
        PLAIN.forEach(name -> source.set(name, name.equals(asked.hot) ? 95 : 20));
        source.set(FOLLOWING, asked.followingLoad);
        cluster.patch(
                ResourceType.NODE.named(FIXED.get(0)),
                "metadata: {annotations: {%s: '%d'}}".formatted(Simulated.CPU, asked.cpus));
        // Another controller at work on the very nodes that Plimsoll is about to write.
        Stream.of(asked.hot, FIXED.get(1)).forEach(this::editAsNeighbour);
        cluster.patch(
                ResourceType.NODE.named(BYSTANDER),
                "metadata: {labels: {gpu: '%s'}, annotations: {%s: '%d'}}".formatted(asked.gpus, Rules.EDIT, ++serial));
    }

    private void editAsNeighbour(String name) {
        eventually(() -> {
            ObjectNode node = cluster.node(name);
            String edit = String.valueOf(++serial);
            node.withObject("/metadata/annotations").put(Rules.EDIT, edit);
            node.withObject("/metadata/labels").put(Rules.EDIT, edit);
            node.at("/spec/taints")
                    .valueStream()
                    .filter(taint -> taint.path("key").asText().equals("faults.example/theirs"))
                    .forEach(taint -> ((ObjectNode) taint).put("value", edit));
            cluster.api().send("PUT", ResourceType.NODE.named(name).path(), Api.JSON, node, Api.TIMEOUT);
        });
    }

    private void applyRatio() {
        cluster.apply("""
                apiVersion: overcommit.katalyst.kubewharf.io/v1alpha1
                kind: NodeOvercommitConfig
                metadata: {name: fixed}
                spec: {nodeOvercommitSelectorVal: fixed, resourceOvercommitRatio: {cpu: "%s", memory: "%s"}}
                """.formatted(asked.ratio, Rules.MEMORY_RATIO));
    }

    /** A pod that the Rebalancer should evict from the hot node, beside a busy one that it should not. */
    ObjectRef bait() {
        String busy = "busy-on-" + asked.hot;
        if (!cluster.exists(ResourceType.POD.named("default", busy))) {
            cluster.create(movable(busy).label("app", "worker").on(asked.hot));
        }
        return cluster.ref(cluster.create(movable("bait-" + ++serial).on(asked.hot)));
    }

    /** A pod for the real scheduler to place. */
    ObjectRef newcomer() {
        return cluster.ref(cluster.create(
                pod("newcomer-" + ++serial).label("telemetry-policy", "cool").selecting("role", "plain")));
    }

    private static TestPod movable(String name) {
        return pod(name)
                .label("telemetry-policy", "cool")
                .ownedBy("ReplicaSet", name)
                .annotation("cluster-autoscaler.kubernetes.io/safe-to-evict", "true")
                .selecting("role", "plain");
    }

    /** Writes that change nothing of note, to tell when a watch has caught up. */
    ObjectNode touch(ObjectRef ref) {
        return cluster.patch(ref, "metadata: {annotations: {faults.example/touched: '%d'}}".formatted(++serial));
    }
}
