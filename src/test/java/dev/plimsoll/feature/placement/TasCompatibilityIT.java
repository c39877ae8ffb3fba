package dev.plimsoll.feature.placement;

import static dev.plimsoll.testing.Eventually.eventually;
import static dev.plimsoll.testing.TestNode.node;
import static dev.plimsoll.testing.Upstream.upstream;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.admission.HttpsCaller;
import dev.plimsoll.admission.tls.CertificateAuthority;
import dev.plimsoll.admission.tls.TlsIdentity;
import dev.plimsoll.api.TasPolicy;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.meta.ObjectRef;
import dev.plimsoll.model.meta.ResourceType;
import dev.plimsoll.model.text.Json;
import dev.plimsoll.runtime.kube.Api;
import dev.plimsoll.runtime.kubeconfig.Pem;
import dev.plimsoll.sandbox.Ports;
import dev.plimsoll.sandbox.simulation.AggregatedApi;
import dev.plimsoll.testing.Cli;
import dev.plimsoll.testing.Part;
import dev.plimsoll.testing.Replica;
import dev.plimsoll.testing.TestCluster;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** TAS's own files, flags, role and metrics API. */
class TasCompatibilityIT {
    @RegisterExtension
    static final TestCluster cluster =
            TestCluster.with(Part.SCHEDULER_WITH_EXTENDER).withoutCrds();

    private static final String GROUP = "custom.metrics.k8s.io";
    private static final Path OUR_CRD = Path.of("kubernetes/crds/taspolicies.telemetry.intel.com-v1.yml");
    private static final ObjectRef CRD = ResourceType.CRD.named(TasPolicy.TYPE.qualifiedPlural());
    private static final Map<String, Map<String, String>> METRICS = Map.of(
            "health_metric", Map.of("sick", "2000m", "ailing", "1", "well", "0"),
            "package_power_avg", Map.of("sick", "10", "ailing", "60001m", "well", "55"));

    private AggregatedApi adapter;

    @BeforeAll
    static void createNodes() {
        List.of("sick", "ailing", "well")
                .forEach(name -> cluster.create(node(name, "32", "64Gi")
                        .edit(node -> node.withObject("/status/allocatable").put("telemetry/scheduling", "9"))));
    }

    private void serveMetrics(String version) {
        adapter = cluster.aggregate(GROUP, version, (path, parameters) -> {
            ObjectNode reply = Json.object().put("apiVersion", path.isEmpty() ? "v1" : GROUP + "/" + version);
            if (path.isEmpty()) {
                reply.put("kind", "APIResourceList")
                        .put("groupVersion", GROUP + "/" + version)
                        .putArray("resources");
            } else {
                ArrayNode items = reply.put("kind", "MetricValueList").putArray("items");
                METRICS.get(path.get(2))
                        .forEach((node, value) -> items.addObject()
                                .put("value", value)
                                .putObject("describedObject")
                                .put("name", node));
            }
            return Optional.of(reply);
        });
    }

    @AfterEach
    void cleanUp() {
        if (adapter != null) {
            adapter.unregister();
            adapter.close();
        }
        cluster.delete(CRD);
        eventually(() -> assertThat(cluster.exists(CRD)).isFalse());
    }

    @ParameterizedTest
    @CsvSource({"true,v1beta2", "false,v1beta1"})
    void itsExamplesWorkUnchanged(boolean ourDefinition, String metricsVersion) {
        Path examples = upstream("tas");
        serveMetrics(metricsVersion);
        Replica plimsoll = cluster.serve("--features=placement");
        cluster.apply(ourDefinition ? OUR_CRD : examples.resolve("tas-policy-crd.yaml"));
        List.of("health-metric-demo", "power-demo")
                .forEach(namespace -> cluster.deleteAll(ResourceType.POD, cluster.createNamespace(namespace)));
        ObjectNode health = cluster.apply(examples.resolve("health-policy.yaml"));
        ObjectNode power = cluster.apply(examples.resolve("tas-policy.yaml"));
        eventually(() -> assertThat(cluster.get(health).at("/status/message").asText())
                .isEqualTo("deschedule is violated by sick; dontschedule is violated by ailing, sick"));
        eventually(() -> assertThat(cluster.get(power).at("/status/message").asText())
                .isEqualTo("dontschedule is violated by ailing"));
        assertThat(NodeInfo.of(cluster.node("sick")).labels()).containsEntry("demo-policy", "violating");

        assertPlaced(cluster.apply(examples.resolve("demo-pod.yaml")), "well");
        assertPlaced(cluster.apply(examples.resolve("power-hungry-application.yaml")), "sick");

        double writes = plimsoll.metric("plimsoll_writes_total");
        Calls.awaitPasses(plimsoll, 5);
        assertThat(plimsoll.metric("plimsoll_writes_total"))
                .as("a pruned status is not written again")
                .isEqualTo(writes);
        cluster.delete(CRD);
        eventually(() -> assertThat(NodeInfo.of(cluster.node("sick")).labels()).doesNotContainKey("demo-policy"));
    }

    private static void assertPlaced(ObjectNode deployment, String node) {
        ObjectNode pod = ((ObjectNode) deployment.at("/spec/template"))
                .put("apiVersion", "v1")
                .put("kind", "Pod");
        pod.withObject("/metadata").put("name", "replica").set("namespace", deployment.at("/metadata/namespace"));
        cluster.create(pod);
        eventually(
                () -> assertThat(cluster.get(pod).at("/spec/nodeName").asText()).isEqualTo(node));
    }

    @Test
    @Tag("native")
    void compatRunsUnderItsFlagsAndItsNarrowRole(@TempDir Path folder) throws IOException {
        serveMetrics("v1beta2");
        cluster.apply(OUR_CRD);
        cluster.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRole
                metadata: {name: tas}
                rules:
                  - {apiGroups: [telemetry.intel.com], resources: [taspolicies], verbs: [get, list, watch]}
                  - {apiGroups: [custom.metrics.k8s.io], resources: ["*"], verbs: [get]}
                  - {apiGroups: [""], resources: [nodes], verbs: [get, list, patch]}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: ClusterRoleBinding
                metadata: {name: tas}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: tas}
                subjects: [{kind: ServiceAccount, name: tas, namespace: default}]
                ---
                apiVersion: telemetry.intel.com/v1alpha1
                kind: TASPolicy
                metadata: {name: health, namespace: default}
                spec:
                  strategies:
                    dontschedule: {rules: [{metricname: health_metric, operator: Equals, target: 2}]}
                    deschedule: {rules: [{metricname: health_metric, operator: Equals, target: 2}]}
                """);
        CertificateAuthority authority = CertificateAuthority.create("test", Instant.now(), Duration.ofDays(1));
        TlsIdentity identity = authority.issue("tas", List.of(Ports.LOOPBACK), Instant.now(), Duration.ofDays(1));
        int port = Ports.reserve();
        cluster.launch(
                Cli.plimsoll(
                        "compat",
                        "tas",
                        "--syncPeriod=300ms",
                        "-port",
                        String.valueOf(port),
                        "--v=2",
                        "-logtostderr=true",
                        "--kubeConfig",
                        cluster.kubeconfig("default", "tas").toString(),
                        "-cert=" + Files.writeString(folder.resolve("tls.crt"), identity.certificatePem()),
                        "--key=" + Files.writeString(folder.resolve("tls.key"), identity.keyPem()),
                        "--cacert=" + Files.writeString(folder.resolve("ca.crt"), Pem.write(authority.certificate())),
                        "--",
                        "--bind-address=" + Ports.LOOPBACK),
                -1,
                port);
        HttpClient scheduler =
                HttpClient.newBuilder().sslContext(HttpsCaller.tls(identity)).build();
        HttpRequest call = HttpRequest.newBuilder(
                        URI.create("https://" + Ports.LOOPBACK + ":" + port + "/scheduler/filter"))
                .header("Content-Type", Api.JSON)
                .POST(HttpRequest.BodyPublishers.ofString(Calls.body("health", "sick", "well")))
                .build();
        eventually(() -> assertThat(scheduler
                        .send(call, HttpResponse.BodyHandlers.ofString())
                        .body())
                .contains("\"NodeNames\":[\"well\"]", "health: health_metric = 2"));
        eventually(() -> assertThat(NodeInfo.of(cluster.node("sick")).labels()).containsEntry("health", "violating"));
        cluster.delete(TasPolicy.TYPE.named("default", "health"));
        eventually(() -> assertThat(NodeInfo.of(cluster.node("sick")).labels()).doesNotContainKey("health"));
    }
}
