package dev.plimsoll.feature.overcommit;

import static dev.plimsoll.testing.Eventually.consistently;
import static dev.plimsoll.testing.Eventually.eventually;
import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.api.NodeOvercommitConfig;
import dev.plimsoll.decide.overcommit.AgentReport;
import dev.plimsoll.decide.overcommit.size.SizeRecord;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.NodeTaint;
import dev.plimsoll.model.RatioAnnotations;
import dev.plimsoll.model.ResourceName;
import dev.plimsoll.model.Size;
import dev.plimsoll.model.SizeField;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import dev.plimsoll.testing.TestNode;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** On CRDs like Katalyst's, which validate nothing and prune Plimsoll's fields, and with MutatingAdmissionPolicy. */
@Tag("slow")
class OvercommitTakeoverIT {
    @RegisterExtension
    static final TestCluster cluster = TestCluster.with().withoutCrds();

    private static final String FEATURES = "--features=overcommit";
    private static final String POLICY =
            "/apis/admissionregistration.k8s.io/v1beta1/mutatingadmissionpolicies/plimsoll-node-size";
    private static final String VALIDATING_POLICY =
            "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/plimsoll-node-size";

    private final Pools pools = new Pools(cluster);

    @BeforeAll
    static void defineKinds() {
        define(AgentReport.TYPE, "{}");
        define(NodeOvercommitConfig.TYPE, """
                {spec: {type: object, properties: {nodeOvercommitSelectorVal: {type: string},
                    resourceOvercommitRatio: {type: object, additionalProperties: {type: string}}}},
                  status: {type: object, properties: {matchedNodeList: {type: array, items: {type: string}}}}}""".replace('\n', ' '));
    }

    private static void define(ResourceType type, String properties) {
        cluster.apply("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %s}
                spec:
                  group: %s
                  scope: Cluster
                  names: {kind: %s, plural: %s}
                  versions:
                  - {name: v1alpha1, served: true, storage: true, subresources: {status: {}},
                     schema: {openAPIV3Schema: {type: object, properties: %s}}}
                """.formatted(type.qualifiedPlural(), type.group(), type.kind(), type.plural(), properties));
    }

    @AfterEach
    void clear() {
        cluster.deleteAll(NodeOvercommitConfig.TYPE, "");
        cluster.deleteAll(ResourceType.NODE, "");
        cluster.deleteAll(ResourceType.POD, "default");
    }

    @Test
    void takesOverFromKatalyst() {
        TestNode inflated = node("adopted", "16", "32Gi")
                .label(SizeRecord.POOL, "adopted")
                .annotation(RatioAnnotations.CPU.configured(), "2");
        for (SizeField field : List.of(SizeField.capacity(ResourceName.CPU), SizeField.allocatable(ResourceName.CPU))) {
            inflated.annotation(field.originalKey(), "8").annotation(field.targetKey(), "16");
        }
        cluster.create(inflated);
        cluster.create(node("pinned").label(SizeRecord.POOL, "adopted"));
        cluster.create(node("misconfigured").label(SizeRecord.POOL, "nan"));
        ObjectRef config = pools.cpuRatio("adopted", "3");
        pools.cpuRatio("nan", "NaN");
        pools.config("spaced", "a b", "");
        reportFromAgent("1.50");
        Replica plimsoll = cluster.serve(FEATURES);

        pools.awaitCpu("adopted", "24");
        pools.awaitCpu("pinned", "11");
        assertThat(pools.node("pinned").annotations())
                .containsEntry("katalyst.kubewharf.io/realtime_cpu_overcommit_ratio", "1.50");
        reportFromAgent("unreadable");
        pools.awaitCpu("pinned", "20");
        cluster.delete(AgentReport.TYPE.named("pinned"));
        pools.awaitCpu("pinned", "24");

        eventually(() -> {
            assertThat(cluster.events("nan"))
                    .anyMatch(event -> event.startsWith("InvalidSpec: spec.resourceOvercommitRatio.cpu: \"NaN\""));
            assertThat(cluster.events("spaced"))
                    .anyMatch(event -> event.startsWith("InvalidSpec: spec.nodeOvercommitSelectorVal"));
            assertThat(cluster.get(config).path("status"))
                    .hasToString("{\"matchedNodeList\":[\"adopted\",\"pinned\"]}");
            assertThat(plimsoll.metric("plimsoll_overcommit_admission_policy")).isEqualTo(1);
        });
        assertThat(pools.cpu("misconfigured")).isEqualTo("8");
        assertThatThrownBy(() -> pools.cpuRatio("adopted", "Inf"))
                .hasMessageContaining("spec.resourceOvercommitRatio.cpu");
        double writes = plimsoll.metric("plimsoll_writes_total", "source=\"overcommit\"");
        consistently(
                Duration.ofSeconds(2),
                () -> assertThat(plimsoll.metric("plimsoll_writes_total", "source=\"overcommit\""))
                        .isEqualTo(writes));

        cluster.deleteAll(NodeOvercommitConfig.TYPE, "");
        pools.awaitCpu("adopted", "8");
        eventually(() -> assertThat(cluster.api().find(POLICY)).isEmpty());
    }

    private static void reportFromAgent(String ratio) {
        ObjectNode report = AgentReport.TYPE.named("pinned").skeleton();
        report.withObject("/metadata/annotations")
                .put("katalyst.kubewharf.io/cpu_overcommit_ratio", ratio)
                .put("katalyst.kubewharf.io/overcommit_cpu_manager", "static")
                .put("katalyst.kubewharf.io/guaranteed_cpus", "2");
        cluster.apply(report);
    }

    @Test
    void thePolicyKeepsNodesInflatedWithNoReplicaUntilUninstall() {
        cluster.create(node("kept").label(SizeRecord.POOL, "kept"));
        cluster.create(node("idle").label(SizeRecord.POOL, "kept"));
        cluster.create(node("shrunk").label(SizeRecord.POOL, "kept"));
        pools.cpuRatio("kept", "2");
        Replica plimsoll = cluster.serve(FEATURES);
        Stream.of("kept", "idle", "shrunk").forEach(node -> pools.awaitCpu(node, "16"));
        // The API server takes a moment to load a policy; it has once the webhook is no longer called.
        eventually(() -> {
            double reviews = plimsoll.metric("plimsoll_admission_reviews_seconds_count", "node-size", "patched");
            assertThat(pools.kubeletReports("kept", "8")).isEqualTo("16");
            assertThat(plimsoll.metric("plimsoll_admission_reviews_seconds_count", "node-size", "patched"))
                    .isEqualTo(reviews);
        });
        assertThat(pools.kubeletReports("shrunk", "7900m")).isEqualTo("15800m");
        assertThat(pools.kubeletReports("shrunk", "6")).isEqualTo("12");
        for (String policy : List.of(POLICY, VALIDATING_POLICY)) {
            assertThat(cluster.api()
                            .get(policy)
                            .at("/metadata/ownerReferences/0/name")
                            .asText())
                    .isEqualTo("plimsoll-overcommit");
        }
        plimsoll.kill();

        assertThat(pools.kubeletReports("kept", "8")).isEqualTo("16");
        pools.assertHeartbeatsAreFree("idle", "8");
        NodeInfo rebooted = pools.kubeletTries("idle", "8", "32766Mi", "conditions: [{type: Ready, status: 'False'}]");
        assertThat(rebooted.advertised()).isEqualTo(Size.of("16", "32Gi"));
        assertThat(rebooted.ready()).isFalse();
        assertThat(pools.kubeletReports("shrunk", "4"))
                .as("a real change passes through")
                .isEqualTo("4");
        ObjectNode failing = cluster.patchStatus(
                ResourceType.NODE.named("kept"),
                "status: {allocatable: {cpu: '8'}, conditions: [{type: Ready, status: 'False'}]}");
        assertThat(NodeInfo.of(failing).ready()).isFalse();
        assertThat(NodeInfo.of(failing).allocatable()).containsEntry("cpu", "16");

        cluster.create(pod("tenant").on("kept").requests("12", "1Gi"));
        cluster.patch(
                ResourceType.NODE.named("kept"),
                "spec: {taints: [{key: " + NodeTaint.OVER_TARGET.key() + ", effect: NoSchedule}]}");
        assertThat(cluster.plimsoll("uninstall").run().expect(1).stderr())
                .contains("still above their real size: idle, kept");
        assertThat(pools.cpu("kept")).isEqualTo("16");

        cluster.plimsoll("uninstall", "--force", "--keep-manifests").run().ok();
        assertThat(pools.node("kept").taints()).isEmpty();
        assertThat(pools.cpu("kept")).isEqualTo("8");
        assertThat(pools.cpu("shrunk")).isEqualTo("4");
        assertThat(SizeRecord.annotations(pools.node("kept"))).isEmpty();
        assertThat(cluster.api().find(POLICY)).isEmpty();
        assertThat(cluster.api().find(VALIDATING_POLICY)).isEmpty();
    }

    @Test
    void inflatesNothingWhileTheWebhookCannotBeReached() {
        ObjectNode untouched = cluster.create(node("cut-off").label(SizeRecord.POOL, "cut-off"));
        pools.cpuRatio("cut-off", "2");
        Replica plimsoll = cluster.serve(FEATURES, "--webhook-url=https://127.0.0.1:" + Ports.reserve());

        eventually(() -> assertThat(cluster.events("cut-off"))
                .anyMatch(event -> event.contains("no node is inflated until the webhook works")));
        assertThat(plimsoll.metric("plimsoll_overcommit_limited_nodes", "WebhookUnproven"))
                .isEqualTo(1);
        assertThat(cluster.node("cut-off")).isEqualTo(untouched);
    }
}
