package dev.plimsoll.decide.overcommit;

import static dev.plimsoll.testing.TestPod.pod;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.plimsoll.model.NodeInfo;
import dev.plimsoll.model.PodInfo;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OversizedPodTest {
    private final DecisionLoop loop = new DecisionLoop()
            .add("small", "8", "32Gi")
            .add("neighbour", "8", "32Gi")
            .ratio("2")
            .settle();
    private final NodeInfo node = loop.cluster.nodes().get("small");

    private static PodInfo guaranteed(String name, String cpu) {
        return PodInfo.of(pod(name)
                .requests(cpu, "1Gi")
                .edit(pod -> pod.withObject("/status").put("qosClass", "Guaranteed"))
                .get());
    }

    @Test
    void aPodLargerThanTheMachineIsNamedWithBothSizes() {
        PodInfo large = PodInfo.of(pod("large").requests("12", "48Gi").get());

        assertThat(OversizedPod.among(List.of(large), node, CpuManagerPolicy.NONE))
                .extracting(OversizedPod::message)
                .containsExactly(
                        "it requests 12 CPUs and 48Gi, and the overcommitted node small really has 8 CPUs and 32Gi");
    }

    @Test
    void onlyWholeCpusOfGuaranteedPodsAreExclusive() {
        List<PodInfo> pods = List.of(
                guaranteed("a", "5"),
                guaranteed("b", "4500m"),
                PodInfo.of(pod("c").requests("4", "1Gi").get()),
                guaranteed("d", "4"),
                guaranteed("e", "3"));

        assertThat(OversizedPod.among(pods, node, CpuManagerPolicy.UNKNOWN))
                .extracting(misfit -> misfit.pod().name())
                .containsExactly("d");
        assertThat(OversizedPod.among(pods, node, CpuManagerPolicy.NONE)).isEmpty();
    }

    @Test
    void exclusiveCpusAreCountedByContainer() {
        PodInfo pod = PodInfo.of(pod("with-sidecar")
                .requests("4", "1Gi")
                .edit(spec -> spec.withArray("/spec/containers")
                        .addObject()
                        .put("name", "proxy")
                        .withObject("/resources/requests")
                        .put("cpu", "100m"))
                .edit(status -> status.withObject("/status").put("qosClass", "Guaranteed"))
                .get());

        assertThat(CpuManagerPolicy.exclusiveMillis(List.of(pod))).isEqualTo(4000);
    }

    @ParameterizedTest
    @CsvSource({
        "UnexpectedAdmissionError, Allocate failed due to not enough cpus available to satisfy request, STATIC",
        "SMTAlignmentError, not enough free physical CPUs, STATIC",
        "UnexpectedAdmissionError, Allocate failed due to no healthy devices present, UNKNOWN",
        "Evicted, The node was low on resource, UNKNOWN",
        "'', '', UNKNOWN"
    })
    void onlyTheCpuManagersRejectionMarksItsNodeAndCountsForThePool(
            String reason, String message, CpuManagerPolicy policy) {
        loop.with(pod("failed")
                .on("small")
                .edit(pod -> pod.withObject("/status")
                        .put("phase", "Failed")
                        .put("reason", reason)
                        .put("message", message)));

        Map<String, NodeInfo> nodes = loop.settle().cluster.nodes();

        assertThat(loop.last.state().cpuManager(nodes.get("neighbour"))).isEqualTo(policy);
        assertThat(CpuManagerPolicy.annotatedOn(nodes.get("small"))).isEqualTo(policy);
        assertThat(nodes.get("neighbour").annotations()).doesNotContainKey(CpuManagerPolicy.KEY);
    }

    @Test
    void theAffinityNarrowsEveryTermOfALargePodAndLeavesOthersAlone() {
        String terms = "/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution/nodeSelectorTerms";
        ObjectNode large = pod("large").requests("12", "1Gi").get();
        large.withArray(terms + "/0/matchExpressions")
                .addObject()
                .put("key", "a")
                .put("operator", "Exists");
        large.withArray(terms + "/1/matchFields").addObject().put("key", "metadata.name");
        large.withArray(terms).addObject();
        ObjectNode fitting = pod("fitting").requests("8", "32Gi").get();

        assertThat(SmallNodeAffinity.addTo(large, Stream.of(node)).at(terms))
                .extracting(term -> term.findValues("values").toString())
                .containsExactly("[[\"small\"]]", "[[\"small\"]]", "[]");
        assertThat(SmallNodeAffinity.addTo(fitting, Stream.of(node))).isEqualTo(fitting);
    }
}
