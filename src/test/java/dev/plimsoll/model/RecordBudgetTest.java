package dev.plimsoll.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.text.Json;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RecordBudgetTest {
    private static final String TERMS =
            "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";

    static Stream<ObjIntConsumer<ObjectNode>> waysToGrow() {
        return Stream.of(
                (pod, i) -> pod.withObject("/metadata/labels").put("a" + i, "b"),
                (pod, i) -> pod.withObject("/metadata/annotations").put("plimsoll.dev/a" + i, "b"),
                (pod, i) -> pod.withObject("/spec/nodeSelector").put("a" + i, "b"),
                (pod, i) -> pod.withArray(TERMS).addObject(),
                (pod, i) -> hostnames(pod).add("ip-192-0-2-" + i + ".eu-west-1.compute.internal"),
                (pod, i) -> pod.withArray("/spec/tolerations").addObject().put("key", "a" + i),
                (pod, i) -> pod.withArray("/spec/topologySpreadConstraints")
                        .addObject()
                        .put("topologyKey", "a" + i),
                (pod, i) ->
                        pod.withArray("/spec/containers/0/ports").addObject().put("hostPort", i + 1),
                (pod, i) -> pod.withArray("/spec/containers/0/ports")
                        .addObject()
                        .put("name", "a" + i)
                        .put("containerPort", 1),
                (pod, i) ->
                        pod.withObject("/spec/containers/0/resources/requests").put("a.io/" + i, "1"));
    }

    @ParameterizedTest
    @MethodSource("waysToGrow")
    void aHugePodIsKeptSmallWithItsRequestsAndPolicy(ObjIntConsumer<ObjectNode> grow) {
        PodInfo kept = PodInfo.of(pod(grow, 20_000));

        assertThat(kept.shape().tooComplex()).isTrue();
        assertThat(kept.toString()).hasSizeLessThan(10_000);
        assertThat(kept.requests().cpuMillis()).isEqualTo(1500);
        assertThat(kept.labels()).containsEntry("telemetry-policy", "cool");
    }

    @ParameterizedTest
    @MethodSource("waysToGrow")
    void aLargeRealPodIsKeptWhole(ObjIntConsumer<ObjectNode> grow) {
        assertThat(PodInfo.of(pod(grow, 100)).shape().tooComplex()).isFalse();
    }

    @Test
    void aKubeletCannotFillTheHeapThroughItsNode() {
        ObjectNode node = Json.object();
        node.withObject("/metadata").put("name", "a");
        node.withObject("/status/allocatable").put("cpu", "8");
        for (int i = 0; i < 50_000; i++) {
            node.withObject("/metadata/labels").put("a" + i, "b");
            node.withObject("/status/allocatable").put("a.io/" + i, "1");
            node.withArray("/status/addresses").addObject().put("address", "a" + i);
        }

        NodeInfo kept = NodeInfo.of(node);

        assertThat(kept.toString()).hasSizeLessThan(100_000);
        assertThat(kept.real().cpuMillis()).isEqualTo(8000);
    }

    private static ArrayNode hostnames(ObjectNode pod) {
        return pod.withArray(TERMS + "/0/matchExpressions/0/values");
    }

    private static ObjectNode pod(ObjIntConsumer<ObjectNode> grow, int times) {
        ObjectNode pod = Json.object();
        pod.withObject("/metadata/labels").put("telemetry-policy", "cool");
        pod.withObject("/spec/containers/0/resources/requests").put("cpu", "1500m");
        IntStream.range(0, times).forEach(i -> grow.accept(pod, i));
        return pod;
    }
}
