package dev.plimsoll.faults;

import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import dev.plimsoll.manifest.YamlText;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.testing.Admin;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** What the cluster must come to, worked out from what was asked. Each check throws until it holds. */
record Convergence(TestCluster cluster, World world, Pair pair) {
    /** Everything that every feature should have written, and the replicas' answers. */
    void requireSettled() {
        World.Asked asked = world.asked();
        List<ObjectNode> pods = cluster.api().list(ResourceType.POD, "default", "");
        requireHot(Set.of(asked.hot()));
        requireSizes(World.FIXED, name -> asked.realCpus(name) * asked.ratio(), pods);
        for (String name : World.FIXED) {
            ObjectNode node = cluster.node(name);
            assertThat(Rules.recordedCpus(node))
                    .as("the recorded real size of " + name)
                    .isEqualTo(asked.realCpus(name));
            assertThat(Rules.amount(node.at("/status/allocatable/memory")))
                    .as("the memory of " + name)
                    .isEqualTo(Rules.amount(Rules.REAL_MEMORY) * Rules.MEMORY_RATIO);
        }
        requireFollowing(asked.followingLoad());
        assertThat(cluster.exists(ResourceType.CONFIG_MAP.named("default", "gpu-settings")))
                .as("the ResourceSet's ConfigMap exists")
                .isEqualTo(asked.gpus());
        requireGuarding();
        assertThat(pair.processes()).as("leaders").filteredOn(Replica::leading).hasSize(1);
        pair.processes().forEach(replica -> requireFilters(replica, asked.hot()));
    }

    void requireGuarding() {
        ObjectNode guard = cluster.get(
                cluster.type("plimsoll.dev/v1alpha1", "DeletionGuard").named("default", "workers"));
        assertThat(Admin.condition(guard, "Ready").path("status").asText())
                .as("the guard is Ready")
                .isEqualTo("True");
        for (Replica replica : pair.processes()) {
            assertThat(replica.metric("plimsoll_webhook_reachable", "\"guard\""))
                    .as("replica %d has proven the path to the guard", replica.pid())
                    .isEqualTo(1);
        }
    }

    /** These nodes, and no others, carry the labels and the taint. */
    void requireHot(Set<String> hot) {
        for (String name : World.PLAIN) {
            ObjectNode node = cluster.node(name);
            JsonNode labels = node.at("/metadata/labels");
            assertThat(List.of(labels.has(Rules.VIOLATING), labels.has(Rules.EARNED), tainted(node, Rules.HOT_TAINT)))
                    .as("the two labels and the taint of " + name)
                    .containsOnly(hot.contains(name));
        }
    }

    /** With no policies: no marks, and each node on its way down to its real size. */
    void requireReleased() {
        requireHot(Set.of());
        List<ObjectNode> pods = cluster.api().list(ResourceType.POD, "default", "");
        ToDoubleFunction<String> real = name -> name.equals(World.FOLLOWING)
                ? Rules.REAL_CPUS.get(0)
                : world.asked().realCpus(name);
        requireSizes(World.FIXED, real, pods);
        requireSizes(List.of(World.FOLLOWING), real, pods);
        pair.processes().forEach(Convergence::requireReady);
    }

    void requireMoved(ObjectRef bait, ObjectRef newcomer) {
        assertThat(cluster.exists(bait)).as(bait + " is still on the hot node").isFalse();
        assertThat(cluster.get(newcomer).at("/spec/nodeName").asText())
                .as("the node of " + newcomer)
                .isIn(World.PLAIN)
                .isNotEqualTo(world.asked().hot());
    }

    private void requireFollowing(int load) {
        double allocatable = Rules.amount(cluster.node(World.FOLLOWING).at("/status/allocatable/cpu"));
        if (load == World.OVER_TARGET_LOAD) {
            assertThat(allocatable).as("the size of the overloaded node").isEqualTo(World.FOLLOWING_REQUESTS);
        } else {
            assertThat(allocatable)
                    .as("the size of the node that follows load")
                    .isGreaterThanOrEqualTo(World.FOLLOWING_REQUESTS);
        }
    }

    /** A pool steps down gradually, so a node may wait at its former size while its pods or the pool's do not fit. */
    private void requireSizes(List<String> pool, ToDoubleFunction<String> target, List<ObjectNode> pods) {
        ToDoubleFunction<String> requested = name -> Rules.requested(pods, name, "cpu");
        boolean poolOverflows = pool.stream().mapToDouble(requested).sum()
                > pool.stream().mapToDouble(target).sum();
        for (String name : pool) {
            ObjectNode node = cluster.node(name);
            double needs = requested.applyAsDouble(name);
            double goal = target.applyAsDouble(name);
            boolean waits = pool.size() > 1
                    && (poolOverflows || needs > goal)
                    && !tainted(node, Rules.HELD_TAINT)
                    && Rules.amount(node.at("/status/allocatable/cpu")) >= Math.max(needs, goal);
            if (!waits) {
                requireSize(node, goal, needs);
            }
        }
    }

    private static void requireSize(JsonNode node, double target, double requested) {
        assertThat(Rules.amount(node.at("/status/allocatable/cpu")))
                .as("the CPUs of %s, whose pods request %s", Rules.name(node), requested)
                .isEqualTo(Math.max(target, requested));
        assertThat(tainted(node, Rules.HELD_TAINT))
                .as(Rules.name(node) + " is tainted as over its target")
                .isEqualTo(requested > target);
    }

    private static boolean tainted(JsonNode node, String key) {
        return node.at("/spec/taints").findValuesAsText("key").contains(key);
    }

    private static void requireReady(Replica replica) {
        HttpResponse<String> readiness = replica.get("/q/health/ready");
        assertThat(readiness.statusCode()).as(readiness.body()).isEqualTo(200);
    }

    private static void requireFilters(Replica replica, String hot) {
        requireReady(replica);
        ObjectNode request = Json.object()
                .set("Pod", pod("asking").label("telemetry-policy", "cool").get());
        World.PLAIN.forEach(request.putArray("NodeNames")::add);
        JsonNode reply = YamlText.parse(
                replica.post("/scheduler/filter", request.toString()).body(), "the reply");
        assertThat(reply.path("NodeNames").valueStream().map(JsonNode::asText))
                .as("the nodes that replica %d lets through", replica.pid())
                .containsExactlyElementsOf(Iterables.filter(World.PLAIN, name -> !name.equals(hot)));
    }
}
