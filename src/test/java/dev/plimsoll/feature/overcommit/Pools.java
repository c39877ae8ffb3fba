package dev.plimsoll.feature.overcommit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kube.ApiException;
import dev.plimsoll.testing.Admin;
import dev.plimsoll.testing.Eventually;
import dev.plimsoll.testing.TestCluster;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Shorthand for the tests against a real control plane. Each test has a pool of its own. */
record Pools(TestCluster cluster) {
    ObjectRef config(String name, String pool, String spec) {
        cluster.apply(yaml(name, pool, spec));
        return NodeOvercommitConfig.TYPE.named(name);
    }

    static String yaml(String name, String pool, String spec) {
        return """
                apiVersion: overcommit.katalyst.kubewharf.io/v1alpha1
                kind: NodeOvercommitConfig
                metadata: {name: %s}
                spec: {nodeOvercommitSelectorVal: "%s", %s}
                """.formatted(name, pool, spec);
    }

    /** For the pool of the same name. */
    ObjectRef cpuRatio(String name, String ratio) {
        return config(name, name, "resourceOvercommitRatio: {cpu: \"" + ratio + "\"}");
    }

    NodeInfo node(String name) {
        return NodeInfo.of(cluster.node(name));
    }

    String cpu(String node) {
        return node(node).allocatable().get("cpu");
    }

    void awaitCpu(String node, String quantity) {
        Eventually.eventually(() -> assertThat(cpu(node)).as(node).isEqualTo(quantity));
    }

    void awaitReason(ObjectRef config, String condition, String reason) {
        Eventually.eventually(() -> assertThat(Admin.condition(cluster.get(config), condition)
                        .path("reason")
                        .asText())
                .isEqualTo(reason));
    }

    /** Patches the status as a kubelet that sees an inflated size does, and gives what was stored. */
    ObjectNode kubeletReports(String node, String cpu, Instant heartbeat) {
        ObjectNode patch = Json.object();
        patch.withObject("/status/capacity").put("cpu", cpu);
        patch.withObject("/status/allocatable").put("cpu", cpu);
        patch.withArray("/status/conditions")
                .addObject()
                .put("type", "Ready")
                .put(
                        "lastHeartbeatTime",
                        heartbeat.truncatedTo(ChronoUnit.SECONDS).toString());
        return cluster.api()
                .send(
                        "PATCH",
                        ResourceType.NODE.named(node).path() + "/status?fieldManager=kubelet",
                        "application/strategic-merge-patch+json",
                        patch,
                        Api.TIMEOUT);
    }

    String kubeletReports(String node, String cpu) {
        return kubeletReports(node, cpu, Instant.now())
                .at("/status/allocatable/cpu")
                .asText();
    }

    /** A status write with those sizes and more of the status, as YAML. Gives the node as it is afterwards. */
    NodeInfo kubeletTries(String node, String cpu, String memory, String more) {
        try {
            cluster.patchStatus(
                    ResourceType.NODE.named(node),
                    "status: {capacity: %1$s, allocatable: %1$s, %2$s}"
                            .formatted("{cpu: '" + cpu + "', memory: " + memory + "}", more));
        } catch (ApiException e) {
            assertThat(e).hasMessageContaining("would shrink an overcommitted node");
        }
        return node(node);
    }

    void assertHeartbeatsAreFree(String node, String cpu) {
        ObjectNode stored = cluster.node(node);
        Instant last = Instant.parse(
                Admin.condition(stored, "Ready").path("lastHeartbeatTime").asText());
        assertThat(kubeletReports(node, cpu, last.plusSeconds(10))).isEqualTo(stored);
        assertThat(kubeletReports(node, cpu, last.plusSeconds(299))).isEqualTo(stored);
        ObjectNode due = kubeletReports(node, cpu, last.plusSeconds(300));
        assertThat(Admin.condition(due, "Ready").path("lastHeartbeatTime").asText())
                .isEqualTo(last.plusSeconds(300).toString());
        assertThat(due.at("/status/allocatable")).isEqualTo(stored.at("/status/allocatable"));
    }

    void deletePod(String name) {
        cluster.delete(ResourceType.POD.named("default", name));
    }
}
