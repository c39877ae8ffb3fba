package dev.plimsoll.savings;

import static dev.plimsoll.savings.MadeUpCluster.GIB;
import static dev.plimsoll.savings.SavingsAnalysisTest.HPA;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.plimsoll.manifest.YamlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KustomizePatchesTest {
    private static final Map<String, String> MAIN = Map.of("main", "containers");
    private static final String WORKLOAD = "shop/statefulset-web.yaml";
    private static final String SCALER = "shop/horizontalpodautoscaler-web.yaml";
    private static final String KEDAS_HPA = HPA.replace(
            "{name: web, namespace: shop}",
            "{name: keda-hpa-web, namespace: shop, ownerReferences: [{name: web, controller: true}]}");

    private final List<String> skipped = new ArrayList<>();
    private final MadeUpCluster cluster = new MadeUpCluster(4)
            .running(
                    "web",
                    4,
                    pod -> pod.edit(object -> {
                        object.withObject("/spec/containers/0/resources/limits").put("memory", "16Gi");
                        object.withArray("/spec/containers")
                                .add(yaml("{name: proxy, resources: {requests: {cpu: 500m}}}"));
                    }))
            .used("web", 169, 200, GIB);

    private static JsonNode yaml(String text) {
        return YamlText.parse(text, "");
    }

    private JsonNode patch(String file) {
        return yaml(cluster.patches("web", MAIN, skipped).get(file));
    }

    @Test
    void aUtilizationIsOfAllContainersUnlessItNamesOne() {
        cluster.scaledBy(HPA.replace("}}}]", """
                }}}, {type: Pods, pods: {metric: {name: rps}}},
                    {type: ContainerResource, containerResource: {name: memory, container: main, target: {type: Utilization, averageUtilization: 75}}}]
                """));
        assertThat(patch(SCALER).at("/spec/metrics")).isEqualTo(yaml("""
                - {type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 2700m}}}
                - {type: Pods, pods: {metric: {name: rps}}}
                - {type: ContainerResource, containerResource: {name: memory, container: main, target: {type: AverageValue, averageValue: 6Gi}}}
                """));
    }

    @Test
    void kedaIsPatchedInPlaceOfItsHpa() {
        cluster.scaledBy(KEDAS_HPA).scaledBy("""
                apiVersion: keda.sh/v1alpha1
                kind: ScaledObject
                metadata: {name: web, namespace: shop}
                spec:
                  scaleTargetRef: {kind: StatefulSet, name: web}
                  triggers: [{type: cpu, metadata: {type: Utilization, value: "50", containerName: main}}]
                """);
        assertThat(cluster.patches("web", MAIN, skipped))
                .containsOnlyKeys(
                        "kustomization.yaml", "shop/kustomization.yaml", WORKLOAD, "shop/scaledobject-web.yaml");
        assertThat(patch("shop/scaledobject-web.yaml").at("/spec/triggers/0"))
                .isEqualTo(yaml("{type: cpu, metricType: AverageValue, metadata: {value: '2', containerName: main}}"));
    }

    @Test
    void aResourceWhoseAutoscalerCannotBePatchedStays() {
        cluster.scaledBy(KEDAS_HPA);
        assertThat(patch(WORKLOAD).findValue("requests").fieldNames())
                .toIterable()
                .containsExactly("memory");
    }

    @Test
    void anInjectedContainerGetsNoPatchAndASidecarIsAnInitContainer() {
        assertThat(cluster.patches("web", Map.of("other", "containers"), skipped))
                .isEmpty();
        assertThat(yaml(cluster.patches("web", Map.of("main", "initContainers"), skipped)
                                .get(WORKLOAD))
                        .at("/spec/template/spec/initContainers/0/name")
                        .asText())
                .isEqualTo("main");
    }

    @Test
    void noSizeIsLowerThanALimitRangeAdmits() {
        cluster.limitRange("{type: Container, min: {cpu: 450m}, maxLimitRequestRatio: {memory: 4}}");
        assertThat(patch(WORKLOAD).findValue("requests")).isEqualTo(yaml("{cpu: 450m, memory: 4Gi}"));
    }

    @Test
    void aWorkloadInARolloutIsSkipped() {
        cluster.running("web", 1, pod -> pod.requests("2", "1Gi"));
        assertThat(cluster.patches("web", MAIN, skipped)).isEmpty();
        assertThat(skipped).singleElement().asString().contains("StatefulSet shop/web", "rollout");
    }
}
